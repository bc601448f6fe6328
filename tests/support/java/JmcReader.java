import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.IRule;
import org.openjdk.jmc.flightrecorder.rules.ResultToolkit;
import org.openjdk.jmc.flightrecorder.rules.RuleRegistry;
import org.openjdk.jmc.flightrecorder.rules.util.RulesToolkit;

/** Reads recordings with JMC's parser. The verbs are "counts" and "rules". Needs JDK 17. */
public final class JmcReader extends Oracle {
    public static void main(String[] args) throws IOException {
        // It warns of each field that it does not know, such as the JDK's own "virtual".
        Logger.getLogger("").setLevel(Level.SEVERE);
        new JmcReader().serve();
    }

    @Override
    Object answer(String verb, File file, List<String> ruleIds) throws Exception {
        IItemCollection events = JfrLoaderToolkit.loadEvents(file);
        return verb.equals("counts") ? counts(events) : findings(events, ruleIds);
    }

    private static Object counts(IItemCollection events) {
        Map<String, Long> counts = new TreeMap<>();
        for (IItemIterable items : events) {
            if (items.getItemCount() > 0) {
                counts.merge(items.getType().getIdentifier(), items.getItemCount(), Long::sum);
            }
        }
        return counts;
    }

    private static Object findings(IItemCollection events, List<String> ids) throws Exception {
        List<IRule> rules = RuleRegistry.getRules().stream()
                .filter(rule -> ids.isEmpty() || ids.contains(rule.getId())).toList();
        Map<String, Object> findings = new TreeMap<>();
        for (var evaluation : RulesToolkit.evaluateParallel(rules, events, null, 1).entrySet()) {
            IResult result = evaluation.getValue().get();
            String text = ResultToolkit.populateMessage(result, result.getSummary() + " " + result.getExplanation(), false);
            findings.put(evaluation.getKey().getId(), List.of(result.getSeverity().name(), text));
        }
        return findings;
    }
}

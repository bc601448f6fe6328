// Dynamic dispatch, closures and a missing method: the usual sources of a script's exceptions.
class Order {
    String item
    int quantity

    def methodMissing(String name, arguments) { "$name $item" }
}

def orders = (1..2000).collect { new Order(item: "item-${it % 17}", quantity: it % 5) }
def totals = orders.groupBy { it.item }.collectEntries { item, group -> [item, group.sum { it.quantity }] }
def refused = orders.count { order ->
    try {
        order.ship()
        10.intdiv(order.quantity) < 0
    } catch (ArithmeticException ignored) {
        true
    }
}
println "items=${totals.size()} refused=$refused"

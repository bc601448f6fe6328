JFRTUI-AGENT(7)

# NAME

jfrtui-agent - record a JVM into a JFR file

# SYNOPSIS

*java -agentpath:*_prefix_*/lib/libjfrtui-agent.so*[*=*_name_*=*_value_*,*...] ...

# DESCRIPTION

The agent records exceptions, stack depth, deoptimizations, safepoint stalls and
start-up on JDK 8 to 25. It needs only the C library, so the one file can be
copied to a server or into a container. *jfrtui record* loads it for you.

# OPTIONS

Commas separate options, and a doubled comma stands for a comma. A wrong option
stops the launch. Defaults are in brackets.

@OPTIONS@

# SEE ALSO

*jfrtui*(1)

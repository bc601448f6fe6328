JFRTUI(1)

# NAME

jfrtui - record a JVM into a JFR file, and browse any JFR file in a terminal

# SYNOPSIS

*jfrtui record* [_flags_] *--* _command_...++
*jfrtui* [_flags_] _file_...++
*jfrtui* _command_ [_flags_] _file_...

# DESCRIPTION

*jfrtui record* records a Java program's exceptions, stack depth,
deoptimizations, safepoint stalls and start-up. The other commands read that or
any other JFR file, and need no JVM. In the viewer, *?* lists the keys.

A _file_ may be compressed with LZ4, gzip or zip, be a JVM's repository folder,
or be *-* for standard input. Several are read as one recording.

# COMMANDS

@COMMANDS@

# EXIT STATUS

0 when done, 1 on failure, 2 for wrong usage, and 3 when the input was damaged
and only its whole part was used. *record* exits as its _command_ did.

# EXAMPLES

```
jfrtui record --open -- java -jar app.jar
jfrtui view exceptions --from 1.2s --to 1.6s recording.jfr
jfrtui share recording.jfr
```

# SEE ALSO

*jfrtui-agent*(7), and the manual in share/doc/jfrtui

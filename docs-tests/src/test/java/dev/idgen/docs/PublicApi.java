package dev.idgen.docs;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;

/** Lists the signatures that code outside idgen can use, in an order that does not depend on the source. */
final class PublicApi {
    /** One type in javap's output: the declaration, the binary name within it, and the members. */
    private static final Pattern PUBLIC_TYPE =
            Pattern.compile("(?m)^(public (?:\\w+ )*?(?:class|interface) ([\\w.$]+).*) \\{\\R((?: .*\\R)*)}");

    private static final Pattern EXCLUDED_PACKAGE = Pattern.compile("\\.(internal|cli)\\.");
    /** Text that callers do not depend on, or that only makes the lines longer. */
    private static final Pattern NOISE = Pattern.compile("synchronized |java\\.lang\\.(?=[A-Z])|;$");

    private static final Pattern OBJECT_METHOD =
            Pattern.compile(".* (toString\\(\\)|hashCode\\(\\)|equals\\(Object\\))");

    private PublicApi() {}

    /** Returns one line for each public type and each of its public or protected members. */
    static List<String> listSignatures(List<Path> classFiles) {
        NavigableMap<String, NavigableSet<String>> signaturesByType = new TreeMap<>();
        for (Matcher type = PUBLIC_TYPE.matcher(runJavap(classFiles)); type.find(); ) {
            String typeName = type.group(2);
            NavigableSet<String> signatures = new TreeSet<>();
            signatures.add(typeName + ": " + normalize(type.group(1)).replace(" " + typeName, ""));
            type.group(3)
                    .lines()
                    .map(PublicApi::normalize)
                    .filter(member -> !OBJECT_METHOD.matcher(member).matches())
                    .forEach(member -> signatures.add(typeName + ":: " + member));
            signaturesByType.put(typeName, signatures);
        }
        return signaturesByType.entrySet().stream()
                .filter(type -> isAccessible(type.getKey(), signaturesByType.keySet()))
                .map(Map.Entry::getValue)
                .flatMap(NavigableSet::stream)
                .toList();
    }

    /** A nested type is accessible only if all types that enclose it are public too. */
    private static boolean isAccessible(String typeName, Set<String> publicTypes) {
        int separatorIndex = typeName.lastIndexOf('$');
        return publicTypes.contains(typeName)
                && !EXCLUDED_PACKAGE.matcher(typeName).find()
                && (separatorIndex < 0 || isAccessible(typeName.substring(0, separatorIndex), publicTypes));
    }

    private static String normalize(String declaration) {
        return NOISE.matcher(declaration.strip()).replaceAll("");
    }

    private static String runJavap(List<Path> classFiles) {
        List<String> arguments = new ArrayList<>(List.of("-protected", "-constants"));
        classFiles.forEach(file -> arguments.add(file.toString()));
        StringWriter output = new StringWriter();
        StringWriter errors = new StringWriter();
        int status = ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(new PrintWriter(output), new PrintWriter(errors), arguments.toArray(String[]::new));
        if (status != 0) {
            throw new IllegalStateException("javap exited with status " + status + ": " + errors + output);
        }
        return output.toString();
    }
}

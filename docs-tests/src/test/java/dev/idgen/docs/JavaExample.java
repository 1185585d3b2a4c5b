package dev.idgen.docs;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A block of Java from the docs: its own imports, followed by a whole file, class members or statements. */
record JavaExample(String code) {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    /** Shared, so that each jar on the class path is indexed once. */
    private static final JavaFileManager FILE_MANAGER = COMPILER.getStandardFileManager(null, null, null);

    private static final Pattern HEADER_LINE = Pattern.compile("(?m)^(package|import) .*$");

    /** The code that is put around everything after the imports. It adds no imports, variables or line breaks. */
    private enum Form {
        FILE("", ""),
        MEMBERS("class Example { ", "}"),
        STATEMENTS("class Example { void run() throws Exception { ", "}}");

        private final String prefix;
        private final String suffix;

        Form(String prefix, String suffix) {
            this.prefix = prefix;
            this.suffix = suffix;
        }
    }

    /** Returns an empty list if the example compiles in any form, and otherwise the errors of each form. */
    List<String> findCompileErrors() throws IOException {
        List<String> errorsByForm = new ArrayList<>();
        for (Form form : Form.values()) {
            String errors = compile(toSource(form));
            if (errors.isEmpty()) {
                return List.of();
            }
            errorsByForm.add("\nAs " + form + ":" + errors);
        }
        return errorsByForm;
    }

    private String toSource(Form form) {
        int bodyStart = 0;
        for (Matcher header = HEADER_LINE.matcher(code); header.find(); ) {
            bodyStart = header.end() + 1;
        }
        return code.substring(0, bodyStart) + form.prefix + code.substring(bodyStart) + form.suffix;
    }

    private static String compile(String source) throws IOException {
        JavaFileObject file =
                new SimpleJavaFileObject(URI.create("string:///Example.java"), JavaFileObject.Kind.SOURCE) {
                    @Override
                    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                        return source;
                    }

                    // Lets a public class have any name.
                    @Override
                    public boolean isNameCompatible(String simpleName, Kind kind) {
                        return !simpleName.endsWith("-info");
                    }
                };
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = List.of("-proc:none", "-classpath", System.getProperty("java.class.path"));
        ((JavacTask) COMPILER.getTask(null, FILE_MANAGER, diagnostics, options, null, List.of(file))).analyze();
        return diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(error -> "\n  line " + error.getLineNumber() + ": " + error.getMessage(Locale.ROOT))
                .collect(joining());
    }
}

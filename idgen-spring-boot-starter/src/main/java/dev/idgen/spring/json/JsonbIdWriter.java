package dev.idgen.spring.json;

import jakarta.json.bind.Jsonb;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.ReflectionUtils;

/** Quotes selected integers in the output of JSON-B, whose configuration cannot be read or copied. */
final class JsonbIdWriter {
    /** Matches strings and whole numbers, so that digits inside them are skipped. Group 1 is a large integer. */
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?\\d{16,19})(?![\\d.eE])|[-\\d][-+.\\deE]*+");

    private JsonbIdWriter() {}

    /** Intercepts the methods that take a {@link Writer}, which are those that Spring's converter writes with. */
    static Object wrapMapper(Object jsonb, LongPredicate requiresString) {
        return Proxy.newProxyInstance(
                Jsonb.class.getClassLoader(), new Class<?>[] {Jsonb.class}, (_, method, arguments) -> {
                    if (arguments == null || !(arguments[arguments.length - 1] instanceof Writer target)) {
                        return ReflectionUtils.invokeMethod(method, jsonb, arguments);
                    }
                    StringWriter buffer = new StringWriter();
                    arguments[arguments.length - 1] = buffer;
                    ReflectionUtils.invokeMethod(method, jsonb, arguments);
                    target.write(quoteIds(buffer.toString(), requiresString));
                    return null;
                });
    }

    private static String quoteIds(String json, LongPredicate requiresString) {
        return TOKEN.matcher(json).replaceAll(token -> {
            BigInteger number = token.group(1) == null ? BigInteger.ZERO : new BigInteger(token.group(1));
            return number.bitLength() < Long.SIZE && requiresString.test(number.longValue())
                    ? "\"$1\""
                    : Matcher.quoteReplacement(token.group());
        });
    }
}

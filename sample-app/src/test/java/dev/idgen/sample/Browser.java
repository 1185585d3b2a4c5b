package dev.idgen.sample;

import dev.idgen.testing.Prerequisite;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Opens headless Chromium from the PATH. Nothing is downloaded. */
final class Browser {
    private Browser() {}

    static ChromeDriver open() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(findOnPath("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1100,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium's sandbox does not run as root.
        }
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findOnPath("chromedriver"))
                        .build(),
                options);
    }

    /** Reads all matching elements in one script call, because the page keeps replacing its rows and bars. */
    static List<String> readProperty(ChromeDriver browser, String selector, String property) {
        List<?> values = (List<?>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(node => node[arguments[1]])",
                selector,
                property);
        return values.stream().map(String::valueOf).toList();
    }

    private static File findOnPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> Prerequisite.missing("Put " + program + " on the PATH to test the page."));
    }
}

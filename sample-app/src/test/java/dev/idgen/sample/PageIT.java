package dev.idgen.sample;

import static dev.idgen.sample.ShopProcess.parseJson;
import static dev.idgen.testing.Conditions.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

class PageIT {
    private static final int PAGE_SIZE = 20;

    private static ChromeDriver browser;
    private static ShopProcess shop;

    @BeforeAll
    static void startShopWithThreePagesOfOrders() {
        browser = Browser.open();
        shop = new ShopProcess();
        for (int i = 0; i < 2 * PAGE_SIZE; i++) {
            shop.placeOrder("Customer " + i);
        }
    }

    @AfterAll
    static void stopShop() {
        if (shop != null) {
            shop.close();
            browser.quit();
        }
    }

    @BeforeEach
    void loadDesktopPage() {
        loadPage(1100);
    }

    @Test
    void placesAnOrderListsItFirstAndShowsItsFields() throws Exception {
        String id = placeOrder("Ada");
        Files.write(Path.of("target/shop.png"), browser.getScreenshotAs(OutputType.BYTES));

        IdLayout.Parts parts = IdLayout.DEFAULT.decode(Long.parseLong(id));
        List<String> fields = getTexts("#latest .field strong");
        assertThat(Instant.parse(fields.get(1))).isEqualTo(parts.time());
        assertThat(fields.subList(2, 5))
                .map(Integer::valueOf)
                .containsExactly(parts.datacenter(), parts.machine(), parts.sequence());
        assertThat(Long.parseLong(String.join("", getTexts("#latest .bits span")), 2))
                .hasToString(id);
        loadAllPages();
        assertThat(getTexts("#orders .tag")).startsWith("snowflake").endsWith("auto-increment");
    }

    @Test
    void autoIncrementKeyIsShownAsACounter() {
        loadAllPages();

        find("#orders tr:last-child button").click();

        assertThat(getTexts(".details .field strong")).containsExactly("1");
        assertThat(getText(".details p")).contains("auto-increment counter");
    }

    @Test
    void idSurvivesJsonParseAndQuantityStaysANumber() {
        String json = shop.placeOrder("Ada").body();

        assertThat(browser.executeScript("return JSON.stringify(JSON.parse(arguments[0]))", json))
                .isEqualTo(json);
        assertThat(json).contains("\"quantity\":1").containsPattern("\"id\":\"\\d{18}");
    }

    @Test
    void markupInANameIsShownAsText() {
        placeOrder("<b>Ada</b>");

        assertThat(getText("#orders tr:first-child td:nth-child(3)")).isEqualTo("<b>Ada</b>");
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 1100})
    void detailsOfTheSelectedIdAreOnScreen(int viewportWidth) {
        loadPage(viewportWidth);
        WebElement lastId = find("#orders tr:last-child button");

        lastId.click();
        assertOnScreen(find(".details"));
        assertOnScreen(lastId);
        assertThat(Long.parseLong(String.join("", getTexts(".details .bits span")), 2))
                .hasToString(lastId.getText());

        lastId.click();
        assertThat(getTexts(".details")).isEmpty();

        placeOrder("Ada");
        assertOnScreen(find("#latest-details"));
    }

    @ParameterizedTest
    @ValueSource(ints = {320, 720, 1100})
    void longNamesFitTheViewportWidth(int viewportWidth) {
        shop.post("/orders", "{\"customer\":\"%1$s\",\"item\":\"%1$s\"}".formatted("W".repeat(100)));
        loadPage(viewportWidth);
        find("#orders button").click();

        assertThat(getText("#orders td:nth-child(3)")).hasSize(100);
        assertThat((List<?>) browser.executeScript("""
                return [...document.querySelectorAll("html, section, #orders td")]
                    .filter(element => element.scrollWidth > element.clientWidth)
                    .map(element => element.outerHTML.slice(0, 60))"""))
                .as("overflowing elements")
                .isEmpty();
    }

    @Test
    void submittingAgainWhileAnOrderIsPendingPlacesOneOrder() {
        int expectedCount = getStoredIds().size() + 1;
        holdRequests();

        submitOrder("Ada");
        find("form button").click();
        find("[name=item]").sendKeys(Keys.ENTER);

        assertThat(releaseRequests()).isOne();
        waitUntil(() -> !getText("#order-status").isEmpty());
        assertThat(getStoredIds()).hasSize(expectedCount);
    }

    @Test
    void doubleClickPlacesOneOrderEvenIfTheFirstClickHasFinished() {
        sendClick("form button", 1);
        waitUntil(() -> getText("#order-status").contains(getText("#orders button")));
        holdRequests();

        sendClick("form button", 2);

        assertThat(releaseRequests()).isZero();
    }

    @Test
    void doubleClickAppendsOnePage() {
        holdRequests();

        new Actions(browser).doubleClick(find("#older")).perform();
        find("#older").click();

        assertThat(releaseRequests()).isOne();
        waitUntil(() -> getListedIds().size() > PAGE_SIZE);
        assertThat(getListedIds()).isEqualTo(getStoredIds().subList(0, 2 * PAGE_SIZE));
    }

    @Test
    void pageThatArrivesAfterTheListWasReloadedIsDiscarded() {
        interceptOrderRequests("""
                url.includes("before=")
                    ? new Promise(resolve => { window.releasePage = () => resolve(send()); })
                    : send()""");
        find("#older").click();
        placeOrder("Ada");

        browser.executeScript("releasePage()");

        waitUntil(() -> find("#older").getDomAttribute("aria-disabled") == null);
        assertThat(getListedIds()).isEqualTo(getStoredIds().subList(0, PAGE_SIZE));
    }

    @Test
    void pagingMovesTheFocusToTheFirstNewOrder() {
        while (find("#older").isDisplayed()) {
            int rowCount = loadNextPage();

            WebElement focused = browser.switchTo().activeElement();
            assertThat(focused.getText()).isEqualTo(getListedIds().get(rowCount));
            assertOnScreen(focused);
        }
        assertThat(getListedIds()).isEqualTo(getStoredIds());
    }

    @Test
    void invalidFieldIsExplainedAndFocused() {
        submitOrder(" ");

        assertThat(waitForText("#order-error"))
                .isEqualTo("The order was not placed. Enter a customer name of 1 to 100 characters on one line.");
        assertThat(browser.switchTo().activeElement()).isEqualTo(find("[name=customer][aria-invalid]"));

        placeOrder("Ada");
        assertThat(getTexts("#order-error, [aria-invalid]")).containsExactly("");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>Bad Gateway</html>", "{\"detail\":\"java.sql.SQLException\"}"})
    void errorsShowNoTextFromTheServer(String responseBody) {
        browser.executeScript("window.fetch = async () => new Response(arguments[0], {status: 502})", responseBody);

        submitOrder("Ada");
        find("#burst").click();

        String reason = " The server reported an error (HTTP 502).";
        assertThat(waitForText("#order-error"))
                .isEqualTo("The order could not be confirmed, so check the list before you place it again." + reason);
        assertThat(waitForText("#list-error")).isEqualTo("The list could not be updated." + reason);
        assertThat(waitForText("#burst-error")).isEqualTo("The ids could not be generated." + reason);
        assertThat(waitForText("#rate-error")).isEqualTo("These figures are out of date." + reason);
    }

    @Test
    void savedOrderIsConfirmedEvenIfTheListCannotBeReloaded() {
        interceptOrderRequests("method === 'POST' ? send() : Promise.reject(new TypeError('Failed to fetch'))");

        submitOrder("Ada");

        assertThat(waitForText("#list-error")).isEqualTo("The list could not be updated. The server did not respond.");
        String id = getStoredIds().getFirst();
        assertThat(getText("#order-status")).isEqualTo("Order " + id + " was placed.");
        assertThat(getText("#order-error")).isEmpty();

        interceptOrderRequests("send()");
        find("#retry").click();
        waitUntil(() -> getListedIds().getFirst().equals(id));
        assertThat(getText("#list-error")).isEmpty();
    }

    private static void loadPage(int viewportWidth) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", viewportWidth, "height", 700, "deviceScaleFactor", 1, "mobile", false));
        browser.get(shop.getBaseUrl());
        waitForText("#latest-id");
        waitForText("#workers"); // The rows can move the elements below them.
    }

    /** Presses Enter on "Show older orders", and returns the number of orders that were listed before. */
    private static int loadNextPage() {
        int rowCount = getListedIds().size();
        find("#older").sendKeys(Keys.ENTER);
        waitUntil(() -> getListedIds().size() > rowCount);
        return rowCount;
    }

    private static void loadAllPages() {
        while (find("#older").isDisplayed()) {
            loadNextPage();
        }
    }

    private static void submitOrder(String customer) {
        find("[name=customer]").clear();
        find("[name=customer]").sendKeys(customer);
        find("form button").click();
    }

    /** Places an order through the form, waits until it is listed, and returns its id. */
    private static String placeOrder(String customer) {
        String previousId = getListedIds().getFirst();
        submitOrder(customer);
        waitUntil(() -> !getListedIds().getFirst().equals(previousId));
        return getText("#latest-id");
    }

    /** Sends a click as the browser reports it: {@code clickCount} is 2 for the second click of a double click. */
    private static void sendClick(String selector, int clickCount) {
        browser.executeScript("""
                arguments[0].dispatchEvent(
                    new MouseEvent("click", {bubbles: true, cancelable: true, detail: arguments[1]}))""", find(selector), clickCount);
    }

    /** Replaces each fetch of /orders with a JavaScript expression, which can use url, method and send(). */
    private static void interceptOrderRequests(String expression) {
        browser.executeScript("""
                window.realFetch ??= window.fetch;
                window.fetch = (url, options) => {
                    const method = options?.method;
                    const send = () => realFetch(url, options);
                    return url.startsWith("/orders") ? (%s) : send();
                };""".formatted(expression));
    }

    /** Delays every request to /orders until {@link #releaseRequests}. */
    private static void holdRequests() {
        browser.executeScript("window.heldRequests = []");
        interceptOrderRequests("new Promise(resolve => heldRequests.push(() => resolve(send())))");
    }

    /** Sends the held requests, and returns their number. */
    private static long releaseRequests() {
        interceptOrderRequests("send()");
        return (Long) browser.executeScript("heldRequests.forEach(send => send()); return heldRequests.length");
    }

    private static void assertOnScreen(WebElement element) {
        assertThat(browser.executeScript("""
                const box = arguments[0].getBoundingClientRect();
                return box.height > 0 && box.top > -1 && box.bottom < innerHeight + 1""", element))
                .as("on screen: %s", element)
                .isEqualTo(true);
    }

    private static List<String> getStoredIds() {
        return parseJson(shop.get("/orders?size=1000"))
                .valueStream()
                .map(order -> order.get("id").asString())
                .toList();
    }

    private static List<String> getListedIds() {
        return getTexts("#orders button");
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static List<String> getTexts(String selector) {
        return Browser.readProperty(browser, selector, "textContent");
    }

    private static String getText(String selector) {
        return getTexts(selector).getFirst();
    }

    private static String waitForText(String selector) {
        waitUntil(() -> !getText(selector).isEmpty());
        return getText(selector);
    }
}

package io.searchsync.console;

import static io.searchsync.ops.process.Await.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementClickInterceptedException;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, used as a person would: by the words on the page. */
final class Browser implements AutoCloseable {
  private static final int DESKTOP = 1280;
  private static final int PHONE = 375;
  private static final int HEIGHT = 700;

  private final Path screenshots = Checkout.resolve("sync-service/target/screenshots");
  private final String address;
  private final ChromeDriver driver;

  Browser(String address) {
    this.address = address;
    var options = new ChromeOptions();
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--remote-debugging-pipe");
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Tool.CHROMEDRIVER.path().toFile())
                .build(),
            options);
    unchecked(() -> Files.createDirectories(screenshots));
    prefer("light");
    resize(DESKTOP, HEIGHT);
  }

  /** Goes to what follows {@code #/} in the console's address. */
  void open(String place) {
    driver.get(address + "/#/" + place);
  }

  void reload() {
    driver.navigate().refresh();
  }

  /** Waits until the page shows all of these. */
  void see(String... texts) {
    seeIn("body", texts);
  }

  void seeIn(String selector, String... texts) {
    await(
        selector + " to show " + List.of(texts),
        () -> Stream.of(texts).allMatch(text(selector)::contains));
  }

  /** The visible text of all elements that match. */
  String text(String selector) {
    return script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')",
            selector)
        .toString();
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** Clicks the last link or button with these words, which is the dialog's while one is open. */
  void click(String label) {
    By control =
        By.xpath(
            "(//a | //button | //summary)[normalize-space() = '%1$s' or @aria-label = '%1$s'][not(@disabled)][last()]"
                .formatted(label));
    await(
        "a control named " + label,
        () -> {
          try {
            List<WebElement> found = driver.findElements(control);
            found.forEach(WebElement::click);
            return !found.isEmpty();
          } catch (StaleElementReferenceException | ElementClickInterceptedException redrawn) {
            return false;
          }
        });
  }

  /** Clicks a button that asks first, and agrees. */
  void confirm(String label, String question) {
    click(label);
    seeIn("dialog", question);
    click(label);
  }

  /** Replaces what a field holds. */
  void type(String selector, CharSequence... keys) {
    await(selector, () -> count(selector) > 0);
    WebElement field = driver.findElement(By.cssSelector(selector));
    field.clear();
    field.sendKeys(keys);
  }

  /** Sends keys to whatever has the focus. */
  void press(Keys... keys) {
    Stream.of(keys).forEach(key -> driver.switchTo().activeElement().sendKeys(key));
  }

  Object script(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** Checks that the page fits a desktop and a phone, and leaves a screenshot of each. */
  void review(String name) {
    prefer("dark");
    photograph(name + "-phone", PHONE);
    prefer("light");
    photograph(name, DESKTOP);
  }

  /** Errors and warnings since the last call. Chromium logs a violation of the policy as one. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  void await(String what, BooleanSupplier condition) {
    Await.until(
        () -> what + ". The page says:\n" + text("body") + "\n" + complaints(),
        Await.PATIENCE,
        condition);
  }

  @Override
  public void close() {
    driver.quit();
  }

  private void photograph(String name, int width) {
    resize(width, HEIGHT);
    resize(width, ((Number) script("return document.documentElement.scrollHeight")).intValue());
    byte[] picture = driver.getScreenshotAs(OutputType.BYTES);
    unchecked(() -> Files.write(screenshots.resolve(name + ".png"), picture));
    assertThat(script("return document.documentElement.scrollWidth > " + width))
        .as("%s scrolls sideways", name)
        .isEqualTo(false);
  }

  private void prefer(String scheme) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  private void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width == PHONE));
  }
}

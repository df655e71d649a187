package org.holdout.formats;

import java.io.IOException;
import java.nio.file.Files;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.jsoup.Jsoup;

/** A bundle's pages and terms as Markdown without HTML, which Holdout would show as typed. */
final class BundlePages {
  /** Of all the files together, which keeps the task.yaml within what its reader takes. */
  private static final long MOST_BYTES = 2 * Limits.MB;

  private final BundleFiles bundle;
  private final BundleNotes notes;
  private long bytesLeft = MOST_BYTES;

  BundlePages(BundleFiles bundle, BundleNotes notes) {
    this.bundle = bundle;
    this.notes = notes;
  }

  /** A task must not open without the terms that its bundle asks entrants to accept. */
  String terms(YamlValue path) throws IOException {
    String terms = read(path);
    if (terms.isEmpty()) {
      throw path.mustBe("a file in the bundle, with text and of up to " + Phrases.size(MOST_BYTES));
    }
    return terms;
  }

  /** Empty if the page is left out. */
  String page(Competition.Page page) throws IOException {
    String text = read(page.file());
    if (text.isEmpty()) {
      notes.leftOut(
          "the page %s, whose file is missing, empty or past the %s that pages may have in all"
              .formatted(Phrases.quote(page.title()), Phrases.size(MOST_BYTES)));
    }
    return text;
  }

  private String read(YamlValue path) throws IOException {
    BundleFiles.File file = bundle.file(path).orElse(null);
    if (file == null || Files.size(file.path()) > bytesLeft) {
      return "";
    }
    bytesLeft -= Files.size(file.path());
    return markdown(
        String.join("\n", bundle.lines(file)), file.name().matches("(?i).*\\.html?"), file.name());
  }

  String markdown(String text, boolean isHtml, String name) {
    try {
      Node parsed = Parser.builder().build().parse(isHtml ? "" : text);
      String html = isHtml ? text : HtmlRenderer.builder().build().render(parsed);
      if (!Jsoup.parse(html).select("img:not([src^=http])").isEmpty()) {
        notes.leftOut("the images in " + Phrases.quote(name));
      }
      boolean converted = isHtml || hasHtml(parsed);
      if (converted) {
        notes.confirm(
            "HTML was turned into Markdown, without its scripts and styles. Read the pages and terms through.");
      }
      return (converted ? HtmlToMarkdown.of(html) : text)
          .replaceAll("[\\p{Cc}&&[^\n\t]]", "")
          .strip();
    } catch (StackOverflowError e) {
      throw Refusal.invalid(Phrases.quote(name) + " is nested too deeply.");
    }
  }

  private static boolean hasHtml(Node markdown) {
    boolean[] found = {false};
    markdown.accept(
        new AbstractVisitor() {
          @Override
          public void visit(HtmlBlock block) {
            found[0] = true;
          }

          @Override
          public void visit(HtmlInline tag) {
            // A placeholder such as <label> or <team> is not closed, and is meant to be read.
            found[0] |= tag.getLiteral().matches("(?is)<(/|br\\b|img\\b|!--).*");
          }
        });
    return found[0];
  }
}

package org.holdout.formats;

import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.Document;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.renderer.markdown.MarkdownRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a page's text, headings, lists, emphasis, code and web links. A table's rows become lines.
 */
final class HtmlToMarkdown {
  private static final int DEEPEST = 100;

  /** The paragraph or heading that takes the next words. */
  private @Nullable Node line;

  private HtmlToMarkdown() {}

  static String of(String html) {
    Element body = Jsoup.parse(html).body();
    body.select("script, style, noscript, template, iframe, object, svg, button, select").remove();
    var document = new Document();
    new HtmlToMarkdown().addChildren(body, document, 0);
    return MarkdownRenderer.builder().build().render(document).strip();
  }

  private void addChildren(Element element, Node block, int depth) {
    for (var child : element.childNodes()) {
      if (child instanceof TextNode text) {
        addWords(text.text(), block);
      } else if (child instanceof Element inner) {
        if (depth < DEEPEST) {
          add(inner, block, depth + 1);
        } else {
          addWords(inner.text(), block);
        }
      }
    }
  }

  private void add(Element element, Node block, int depth) {
    switch (element.normalName()) {
      case "h1", "h2", "h3", "h4", "h5", "h6" -> {
        if (element.hasText()) {
          var heading = new Heading();
          heading.setLevel(element.normalName().charAt(1) - '0');
          heading.appendChild(new Text(element.text()));
          addBlock(heading, block);
        }
      }
      case "pre" -> {
        var code = new FencedCodeBlock();
        code.setLiteral(element.wholeText().stripTrailing() + "\n");
        addBlock(code, block);
      }
      case "ul" -> addList(element, new BulletList(), block, depth);
      case "ol" -> addList(element, new OrderedList(), block, depth);
      case "blockquote" -> {
        addChildren(element, addBlock(new BlockQuote(), block), depth);
        line = null;
      }
      case "br" -> {
        if (line != null) {
          line.appendChild(new HardLineBreak());
        }
      }
      case "td", "th" -> {
        addWords(element.previousElementSibling() == null ? "" : " | ", block);
        addChildren(element, block, depth);
      }
      case "img" -> {
        if (isOnTheWeb(element.attr("src"))) {
          addSpan(new Image(element.attr("src"), null), element.attr("alt"), block);
        }
      }
      default -> addOther(element, block, depth);
    }
  }

  private void addOther(Element element, Node block, int depth) {
    Node span =
        element.hasText() && element.select("p, div, li, tr, pre").isEmpty() ? span(element) : null;
    if (span != null) {
      // Markdown's marks must touch their words.
      String written = element.wholeText();
      addWords(Cells.isSpace(written.charAt(0)) ? " " : "", block);
      addSpan(span, span instanceof Code ? "" : element.text(), block);
      addWords(Cells.isSpace(written.charAt(written.length() - 1)) ? " " : "", block);
      return;
    }
    if (element.isBlock()) {
      endLine();
    }
    addChildren(element, block, depth);
    if (element.isBlock()) {
      endLine();
    }
  }

  private static @Nullable Node span(Element element) {
    boolean plain = element.select("a[href], br").isEmpty();
    return switch (element.normalName()) {
      case "a" -> isOnTheWeb(element.attr("href")) ? new Link(element.attr("href"), null) : null;
      case "b", "strong" -> plain ? new StrongEmphasis("**") : null;
      case "i", "em" -> plain ? new Emphasis("*") : null;
      case "code", "tt", "kbd" -> new Code(element.text());
      default -> null;
    };
  }

  private static boolean isOnTheWeb(String address) {
    return address.matches("(?i)(https?://|mailto:).+");
  }

  private void addList(Element element, ListBlock list, Node block, int depth) {
    list.setTight(true);
    addBlock(list, block);
    for (var child : element.childNodes()) {
      if (child instanceof Element item) {
        add(item, addBlock(new ListItem(), list), depth + 1);
      } else if (child instanceof TextNode text && !text.isBlank()) {
        addWords(text.text(), addBlock(new ListItem(), list));
      }
    }
    endLine();
  }

  private Node addBlock(Node inner, Node block) {
    endLine();
    block.appendChild(inner);
    return inner;
  }

  private void addSpan(Node span, String words, Node block) {
    if (!words.isEmpty()) {
      span.appendChild(new Text(words));
    }
    line(block).appendChild(span);
  }

  private void addWords(String words, Node block) {
    Node last = line == null ? null : line.getLastChild();
    boolean afterSpace =
        last == null
            || last instanceof HardLineBreak
            || (last instanceof Text text && text.getLiteral().endsWith(" "));
    String kept = afterSpace ? words.stripLeading() : words;
    if (!kept.isEmpty()) {
      line(block).appendChild(new Text(kept));
    }
  }

  private Node line(Node block) {
    if (line == null) {
      line = addBlock(new Paragraph(), block);
    }
    return line;
  }

  private void endLine() {
    if (line != null && line.getLastChild() instanceof Text text) {
      text.setLiteral(text.getLiteral().stripTrailing());
    }
    line = null;
  }
}

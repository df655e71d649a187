package org.holdout.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ProxyInputStream;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Measures a workbook before the library reads it. That holds all the shared strings and a whole
 * row at a time, with room for every column up to a cell's address, and has no limits of its own.
 */
final class WorkbookLimits {
  /** Of nested elements, of different names, of a number's digits and of array formulas. */
  private static final int MOST_OF_A_KIND = 2_000;

  private static final int BYTES_PER_ENTRY = 48;

  private final Unpacked file;
  private final Set<String> names = new HashSet<>();
  private long held;
  private long sinceEvent;
  private long row;
  private long rowLength;
  private long cellLength;
  private int cells;
  private int depth;
  private int sheets;
  private int arrayFormulas;
  private boolean textIsHeld;
  private boolean numeric;

  private WorkbookLimits(Unpacked file) {
    this.file = file;
  }

  static void check(Unpacked file) throws IOException {
    var limits = new WorkbookLimits(file);
    XMLInputFactory factory = XMLInputFactory.newFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try (ZipFile zip = ZipFile.builder().setPath(file.path()).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream in = limits.metered(zip.getInputStream(entry))) {
          limits.measure(factory.createXMLStreamReader(in));
        } catch (XMLStreamException _) {
          // A picture, or a damaged sheet that will be refused when it is read.
        }
      }
    }
  }

  /** The parser holds a whole attribute, comment or text before it says anything. */
  private InputStream metered(InputStream entry) {
    sinceEvent = 0;
    return new ProxyInputStream(entry) {
      @Override
      protected void afterRead(int count) {
        sinceEvent += count;
        if (sinceEvent > file.longestEscapedField()) {
          throw file.fieldTooLarge(row);
        }
      }
    };
  }

  private void measure(XMLStreamReader xml) throws XMLStreamException {
    row = 0;
    depth = 0;
    startRow();
    while (xml.hasNext()) {
      sinceEvent = 0;
      switch (xml.next()) {
        case XMLStreamConstants.START_ELEMENT -> start(xml);
        case XMLStreamConstants.END_ELEMENT -> depth--;
        case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> text(xml);
        default -> {}
      }
      // A fifth, so that a heap of half the largest file still has room for the rows.
      if (held > file.limits().fileBytes() / 5) {
        throw file.tooLarge("holds too much text for a workbook. Save it as CSV");
      }
      if (Math.max(Math.max(depth, names.size()), Math.max(sheets, arrayFormulas))
          > MOST_OF_A_KIND) {
        throw file.tooLarge("is too complex a workbook. Save its table as CSV");
      }
    }
  }

  private void start(XMLStreamReader xml) {
    depth++;
    name(xml.getLocalName());
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      name(xml.getAttributeLocalName(i));
    }
    switch (xml.getLocalName()) {
      case "row" -> {
        row++;
        startRow();
      }
      case "c" -> startCell(attribute(xml, "r"), xml.getAttributeValue(null, "t"));
      case "si" -> {
        startRow();
        textIsHeld = true;
        held += BYTES_PER_ENTRY;
      }
      case "f" -> {
        numeric = false;
        textIsHeld = !attribute(xml, "ref").isEmpty();
        held += textIsHeld ? 4 * BYTES_PER_ENTRY : 0;
        arrayFormulas += attribute(xml, "t").equals("array") ? 1 : 0;
      }
      case "sheet", "Relationship" -> {
        sheets += xml.getLocalName().equals("sheet") ? 1 : 0;
        for (int i = 0; i < xml.getAttributeCount(); i++) {
          held += BYTES_PER_ENTRY + 2L * xml.getAttributeValue(i).length();
        }
      }
      default -> {}
    }
  }

  private void name(String name) {
    held += names.add(name) ? 4L * name.length() : 0;
  }

  private static String attribute(XMLStreamReader xml, String name) {
    return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
  }

  private void startRow() {
    cells = 0;
    rowLength = 0;
    cellLength = 0;
    numeric = false;
    textIsHeld = false;
  }

  private void startCell(String address, @Nullable String type) {
    if (++cells > Row.MOST_CELLS || address.chars().filter(c -> c > '9').count() > 3) {
      throw file.tooManyColumns(row);
    }
    cellLength = 0;
    textIsHeld = false;
    numeric = type == null || type.equals("n");
  }

  private void text(XMLStreamReader xml) {
    int length;
    try {
      length = xml.getTextLength();
    } catch (RuntimeException e) {
      // The parser reads a text only now, and has no checked way to say that it is damaged.
      throw e instanceof Refusal refusal ? refusal : file.unreadable(SheetRows.DAMAGED);
    }
    cellLength += length;
    rowLength += length;
    held += textIsHeld ? 2L * length : 0;
    if (cellLength > file.limits().fieldBytes()) {
      throw file.fieldTooLarge(row);
    }
    if (numeric && cellLength > MOST_OF_A_KIND && !xml.isWhiteSpace()) {
      throw file.tooLarge(
          "has a number of more than %d digits on line %d".formatted(MOST_OF_A_KIND, row));
    }
    file.checkRowLength(rowLength, row);
  }
}

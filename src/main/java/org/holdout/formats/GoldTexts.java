package org.holdout.formats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.holdout.protocol.Refusal;

/** Joins texts to gold that has none, where one file plainly holds those of its items. */
final class GoldTexts {
  private final BundleFiles bundle;
  private final BundleNotes notes;
  private final Map<Path, Optional<Texts>> read = new HashMap<>();

  GoldTexts(BundleFiles bundle, BundleNotes notes) {
    this.bundle = bundle;
    this.notes = notes;
  }

  /**
   * @param own the files of the gold's own task
   * @param given the files that the phase gives to participants
   * @param secret whether the task's own files are kept from participants
   */
  BundleGold join(
      BundleGold gold,
      Optional<Names.Part> part,
      List<BundleFiles.File> own,
      List<BundleFiles.File> given,
      boolean secret)
      throws IOException {
    if (gold.hasTexts()) {
      return gold.withTexts(new Texts(gold.items().ids(), gold.items().texts()), null, secret);
    }
    var fitting = new LinkedHashMap<Texts, BundleFiles.File>();
    for (BundleFiles.File file : Stream.concat(given.stream(), own.stream()).toList()) {
      Optional<Names.Part> named = Names.part(file.name());
      boolean otherPart =
          named.isPresent()
              && (part.isPresent() ? !named.equals(part) : named.get() == Names.Part.TRAIN);
      // An equal count alone is too little for a download, which may hold any part.
      boolean vouchedFor = own.contains(file) || named.isPresent() || !gold.numbered();
      if (!otherPart && vouchedFor && !file.name().equals(gold.file())) {
        texts(file)
            .flatMap(texts -> lineUp(gold, texts))
            .ifPresent(texts -> fitting.putIfAbsent(texts, file));
      }
    }
    if (fitting.size() > 1) {
      notes.leftOut(
          "texts for %s, since %s fit it alike"
              .formatted(
                  Phrases.quote(gold.file()),
                  Phrases.quoteAll(
                      fitting.values().stream().map(BundleFiles.File::name).toList())));
    }
    if (fitting.size() != 1) {
      return gold;
    }
    BundleFiles.File file = fitting.firstEntry().getValue();
    String from = Phrases.quote(file.name()) + (gold.numbered() ? " by row order" : " by id");
    return gold.withTexts(fitting.firstEntry().getKey(), from, secret && !given.contains(file));
  }

  private Optional<Texts> texts(BundleFiles.File file) throws IOException {
    Optional<Texts> texts = read.get(file.path());
    if (texts == null) {
      try {
        texts =
            Optional.of(
                    new DatasetReader(bundle.limits())
                        .readTexts(file.path(), file.name(), Columns.AUTO))
                .filter(GoldTexts::areWords);
      } catch (Refusal noTexts) {
        texts = Optional.empty();
      }
      read.put(file.path(), texts);
    }
    return texts;
  }

  /**
   * Rows of features have no letters, a list of ids no spaces, and a sample submission few values.
   */
  private static boolean areWords(Texts texts) {
    var column = new Column(0, "", Heading.TEXT, texts.texts());
    return !column.hasFewValues()
        && column.share(
                text -> text.codePoints().filter(Character::isLetter).count() * 4 > text.length())
            > 0.5
        && column.share(text ->
            Cells.hasSpace(text) || text.codePoints().anyMatch(Character::isIdeographic))
            > 0.25;
  }

  private static Optional<Texts> lineUp(BundleGold gold, Texts texts) {
    List<String> ids = gold.items().ids();
    boolean sameCount = texts.ids().size() == ids.size() + gold.items().ignoredIds().size();
    if (gold.numbered()) {
      return sameCount && gold.items().ignoredIds().isEmpty()
          ? Optional.of(texts)
          : Optional.empty();
    }
    // Any longer file that counts its rows has all the ids of a gold file that does.
    if (!sameCount && ids.stream().allMatch(id -> id.matches("\\D*\\d{1,7}"))) {
      return Optional.empty();
    }
    Ids known = Ids.of(texts.ids());
    return ids.stream().allMatch(known::has)
        ? Optional.of(
            new Texts(ids, ids.stream().map(id -> texts.texts().get(known.find(id))).toList()))
        : Optional.empty();
  }
}

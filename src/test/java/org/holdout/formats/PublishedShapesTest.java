package org.holdout.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.formats.Fixtures.bytes;
import static org.holdout.formats.Fixtures.kinds;
import static org.holdout.formats.Fixtures.refusal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.holdout.scoring.Classes;
import org.holdout.scoring.LabelSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small stand-ins for the shapes in which shared tasks publish their data. */
class PublishedShapesTest {
  private static final String UNLABELLED_CONLL =
      "meta\t7\nla\tlang2\nmeta\tlang2\n\t\nmeta\t8\n#yay\tother\nmeta\t9\nok\tlang1";

  private Fixtures files;
  private DatasetReader reader;

  @BeforeEach
  void open(@TempDir Path folder) {
    files = new Fixtures(folder);
    reader = new DatasetReader(files.limits());
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void conllGivesTextsAndTags(String lineEnd) throws IOException {
    String conll =
        "meta\t1\tpositive\n\"\tO\nwah\tHin\n\tO\nmeta\tEng\n\"\tO\n\nmeta\t2\tnegative\n#no\tEng\n";

    LabelledItems items = files.dataset(conll.replace("\n", lineEnd));

    assertThat(items.ids()).containsExactly("1", "2");
    assertThat(items.texts()).containsExactly("\" wah  meta \"", "#no");
    assertThat(items.tags()).containsExactly("O Hin O Eng O", "Eng");
    assertThat(items.labels()).containsExactly("positive", "negative");
    assertThat(items.lines()).containsExactly(1, 8);
  }

  @Test
  void unlabelledConllGivesOnlyTexts() throws IOException {
    Texts texts = reader.readTexts(files.file(bytes(UNLABELLED_CONLL)), "test", Columns.AUTO);

    assertThat(texts)
        .isEqualTo(new Texts(List.of("7", "8", "9"), List.of("la meta", "#yay", "ok")));
    assertThat(kinds(refusal(() -> files.dataset(UNLABELLED_CONLL))))
        .containsExactly("missing-column");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\nstray\tEng\n", "b\tEng\nuntagged\n", "b\tEng\nc\tEng\textra\n"})
  void brokenConllIsRefusedByLine(String rest) {
    assertThat(refusal(() -> files.dataset("meta\t1\tpositive\na\tEng\n" + rest)).text())
        .contains("Line 4 of this CoNLL file");
  }

  @Test
  void tableWithAMetaColumnIsNotConll() throws IOException {
    LabelledItems items = files.dataset("meta\tlabel\nsome words\tyes\nother words\tno\n");

    assertThat(items.labels()).containsExactly("yes", "no");
    assertThat(items.tags()).isNull();
    assertThat(items.publicPart()).isNull();
  }

  @Test
  void labelsAreJoinedOnId() throws IOException {
    LabelledItems items = joined(UNLABELLED_CONLL, "Uid,Sentiment\n9,c\n7,a\n8,b");

    assertThat(items.labels()).containsExactly("a", "b", "c");
    assertThat(items.tags()).containsExactly("lang2 lang2", "other", "lang1");
    assertThat(refusal(() -> items.gold(LabelSet.of("a", "b"))).text())
        .contains("'labels.csv'", "'c' on line 2");
  }

  @Test
  void labelsMustHaveEachIdOnce() {
    assertThat(refusal(() -> joined(UNLABELLED_CONLL, "id,label\n7,a\n8,b\n09,a\n")).text())
        .contains("'09' on line 4", "1 id is missing: '9'");
    assertThat(kinds(refusal(() -> joined(UNLABELLED_CONLL, "id,label\n7,a\n8,b\n9,a\n7,b\n"))))
        .containsExactly("repeated-id");
    assertThat(kinds(refusal(() -> joined("id,text\n1,a b\n0,c d\n", "label\nyes\nno\n"))))
        .containsExactly("missing-column");
  }

  @Test
  void kaggleSolutionGivesThePartsAndLeavesOutIgnoredRows() throws IOException {
    LabelledItems items =
        joined(
            "qid,text\nq1,one text\nq2,two texts\nq3,three texts\nq4,four texts\n",
            "qid,Usage,answer\nq4,Public,yes\nq2,Ignored,\nq3,private,no\nq1,Private,yes\n");

    assertThat(items.ids()).containsExactly("q1", "q3", "q4");
    assertThat(items.labels()).containsExactly("yes", "no", "yes");
    assertThat(items.publicPart().stream()).containsExactly(2);
    assertThat(items.ignoredIds()).containsExactly("q2");
    assertThat(predicted(items, "qid,answer\nq1,no\nq2,no\nq3,yes\nq4,no\n"))
        .containsExactly(0, 1, 0);
  }

  @Test
  void usageIsChecked() throws IOException {
    assertThat(refusal(() -> files.dataset("id,label,Usage\n1,a,Public\n2,b,Privat\n")).text())
        .contains("'Privat' on line 3");
    assertThat(kinds(refusal(() -> files.dataset("id,label,Usage\n1,a,Ignored\n"))))
        .containsExactly("no-rows");
    assertThat(files.dataset("id,label,split\n1,a,private\n2,b,public\n").publicPart().stream())
        .containsExactly(1);
    assertThat(files.dataset("id,label,split\n1,a,test\n2,b,test\n").publicPart()).isNull();
  }

  @Test
  void sailJsonIsADatasetAndAPredictionFile() throws IOException {
    String json =
        """
        [
          {"id": 1, "text": "bahut good", "lang_tagged_text": "bahut\\\\HI good\\\\EN ", "sentiment": 1},
          {"id": 2, "text": NaN, "lang_tagged_text": "NA/EN", "sentiment": 0},
          {"id": 3, "text": "a/b :/", "lang_tagged_text": "a/b/EN  :/\\\\UN", "sentiment": -1}
        ]
        """
            .replace("\n", "\r\n");

    LabelledItems items = files.dataset(json);

    assertThat(items.texts()).containsExactly("bahut good", "NaN", "a/b :/");
    assertThat(items.tags()).containsExactly("HI EN", "EN", "EN UN");
    assertThat(predicted(items, json)).containsExactly(2, 1, 0);
  }

  @Test
  void semEvalKeepsStrayTabsAndRepeatedIds() throws IOException {
    String tsv =
        """
        101\t9\tpositive\t"Great" day
        102\t8\tnegative\tbad\t\tday
        101\t9\tneutral\t"Great" day
        103\t7\tpositive\tso nice
        101\t9\tnegative\t"Great" day
        """;
    var columns = new Columns("1", "4", "3");

    LabelledItems items =
        reader.numberingRepeatedIds().read(files.file(bytes(tsv)), "test", columns);

    assertThat(items.ids()).containsExactly("101", "102", "101#2", "103", "101#3");
    assertThat(items.texts().get(1)).isEqualTo("bad\t\tday");
    assertThat(predicted(items, tsv)).containsExactly(2, 0, 1, 2, 0);
    String run =
        "103\t7\tneutral\n101\t9\tnegative\n101\t9\tpositive\n102\t8\tneutral\n101\t9\tneutral\n";
    assertThat(predicted(items, run)).containsExactly(0, 1, 2, 1, 1);
    assertThat(kinds(refusal(() -> predicted(items, run + "101\t9\tneutral\n"))))
        .containsExactly("repeated-id");
    assertThat(kinds(refusal(() -> files.dataset(bytes(tsv), columns))))
        .containsExactly("repeated-id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'columns':['id','label'],'index':[0,1],'data':[['b7','no'],['a3','yes']]}",
        "{'columns':['id','label'],'data':[['b7','no'],['a3','yes']]}",
        "{'data':[['no'],['yes']],'index':['b7','a3'],'columns':['label']}"
      })
  void pandasSplitJsonIsATable(String json) throws IOException {
    LabelledItems items = files.dataset(json.replace('\'', '"'));

    assertThat(items.ids()).containsExactly("b7", "a3");
    assertThat(predicted(items, json.replace('\'', '"'))).containsExactly(0, 1);
  }

  @Test
  void splitJsonMustFitItsColumns() {
    String json = "{\"columns\":[\"id\",\"label\"],\"data\":[[1,\"a\"],[2,3,\"b\"]]}";

    assertThat(kinds(refusal(() -> files.dataset(json)))).containsExactly("malformed");
  }

  private LabelledItems joined(String items, String labels) throws IOException {
    Path labelsFile = Files.writeString(files.folder().resolve("labels"), labels);
    return reader.read(files.file(bytes(items)), "test", Columns.AUTO, labelsFile, "labels.csv");
  }

  private short[] predicted(LabelledItems items, String run) throws IOException {
    var index = ItemIndex.of(new Texts(items.ids(), items.texts()), items.ignoredIds());
    Classes classes = Classes.all(LabelledItems.labelsOf(List.of(items), files.limits()));
    return files.predictions(run, new Target(index, classes, null, false, Map::of)).labels();
  }
}

package dev.logsieve.pipeline.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.logsieve.pipeline.incremental.Facts.Original;
import dev.logsieve.pipeline.incremental.Facts.Predecessor;
import dev.logsieve.pipeline.incremental.Facts.Prefix;
import dev.logsieve.pipeline.incremental.Verdict.Doubt;
import dev.logsieve.pipeline.incremental.Verdict.Hold;
import dev.logsieve.pipeline.incremental.Verdict.Load;
import dev.logsieve.pipeline.incremental.Verdict.PartOf;
import dev.logsieve.pipeline.incremental.Verdict.Repeat;
import dev.logsieve.pipeline.incremental.Verdict.Wait;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.record.LoadedFile.Status;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.records.RecordSample;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
  private static final String FORM = "lines";
  private static final LoadedFile LOG = entry(Status.NEW, FORM, "0:9:1 a:9:2");
  private static final LoadedFile BANNER = entry(Status.NEW, FORM, "0:9:1");
  private static final LoadedFile OTHER_FORM = entry(Status.NEW, "cri", "0:9:1 a:9:2");
  private static final LoadedFile EDITED = entry(Status.HELD, FORM, "0:9:1 a:9:2");
  private static final Probe LONGER =
      new Probe(
          new InputFile("", new Path("/longer"), 0, 0, List.of()), 0, "", true, Map.of(), 0, null);

  /** What may be true of a prefix, a predecessor or an original. */
  private enum Is {
    ALL,
    SAME_NAME,
    RIVALLED,
    STILL_THERE,
    ELSEWHERE,
    MOSTLY_KEPT,
    MORE_THAN_A_BANNER,
    ARRIVING_EDIT,
    CERTAIN,
    CUT,
    ONE_RECORD
  }

  private static LoadedFile entry(Status status, String form, String sample) {
    return new LoadedFile(
        "/log",
        "",
        20,
        0,
        status,
        false,
        false,
        new LoadedContent(
            "id",
            0,
            form,
            new Beginning(1, 2, 0),
            new Fingerprint(20, 3, 4),
            0,
            2,
            new RecordSample(sample)));
  }

  private static Facts found(
      @Nullable LoadedFile start,
      @Nullable LoadedFile oldContent,
      @Nullable LoadedFile original,
      Is... flags) {
    Set<Is> is = Set.of(flags);
    return new Facts(
        start == null
            ? List.of()
            : List.of(
                new Prefix(
                    start,
                    is.contains(Is.ALL),
                    is.contains(Is.SAME_NAME),
                    is.contains(Is.RIVALLED),
                    is.contains(Is.STILL_THERE))),
        oldContent == null
            ? null
            : new Predecessor(
                oldContent,
                is.contains(Is.ELSEWHERE),
                is.contains(Is.MOSTLY_KEPT),
                is.contains(Is.MORE_THAN_A_BANNER),
                false,
                is.contains(Is.ARRIVING_EDIT),
                is.contains(Is.CUT)),
        original == null
            ? null
            : new Original(
                original, is.contains(Is.CERTAIN), is.contains(Is.CUT), is.contains(Is.ONE_RECORD)),
        null);
  }

  private static Facts beginsWith(LoadedFile start, Is... flags) {
    return found(start, null, null, flags);
  }

  private static Facts replaces(Is... flags) {
    return found(null, LOG, null, flags);
  }

  private static Facts isShorter(Is... flags) {
    return found(null, null, LOG, flags);
  }

  static Stream<Arguments> cases() {
    Verdict isNew = new Load(null);
    return Stream.of(
        arguments("unlike any", found(null, null, null), isNew),
        arguments("a copy", beginsWith(LOG, Is.ALL, Is.RIVALLED), new Repeat(LOG, true)),
        arguments(
            "a copy in another form", beginsWith(OTHER_FORM, Is.ALL), new Repeat(OTHER_FORM, true)),
        arguments("grown", beginsWith(LOG, Is.SAME_NAME, Is.RIVALLED), new Load(LOG)),
        arguments("renamed and grown", beginsWith(LOG, Is.STILL_THERE), new Load(LOG)),
        arguments("one of several that begin alike", beginsWith(LOG, Is.RIVALLED), isNew),
        arguments("after a start-up line", beginsWith(BANNER, Is.STILL_THERE), isNew),
        arguments(
            "after a start-up line that moved",
            beginsWith(BANNER, Is.SAME_NAME, Is.STILL_THERE),
            isNew),
        arguments("grown from one record", beginsWith(BANNER), new Load(BANNER)),
        arguments(
            "grown in another form",
            beginsWith(OTHER_FORM, Is.SAME_NAME),
            new Hold(Doubt.OTHER_FORM, OTHER_FORM)),
        arguments("truncated and written anew", replaces(), isNew),
        arguments("cut too early to tell an edit", replaces(Is.CUT), new Wait(LOG)),
        arguments("edited", replaces(Is.MOSTLY_KEPT), new Hold(Doubt.EDITED, LOG)),
        arguments(
            "half an edit beside a backup",
            replaces(Is.ARRIVING_EDIT, Is.ELSEWHERE),
            new Hold(Doubt.EDITED, LOG)),
        arguments(
            "half a copy",
            found(null, LOG, LOG, Is.ARRIVING_EDIT, Is.CERTAIN),
            new Repeat(LOG, false)),
        arguments(
            "a successor with the same banner", replaces(Is.MOSTLY_KEPT, Is.ELSEWHERE), isNew),
        arguments(
            "edited beside a backup",
            replaces(Is.MOSTLY_KEPT, Is.ELSEWHERE, Is.MORE_THAN_A_BANNER),
            new Hold(Doubt.EDITED, LOG)),
        arguments(
            "edited after a shared banner",
            found(BANNER, LOG, null, Is.MOSTLY_KEPT),
            new Hold(Doubt.EDITED, LOG)),
        arguments(
            "edited and then renamed", beginsWith(EDITED, Is.ALL), new Hold(Doubt.EDITED, EDITED)),
        arguments(
            "truncated to its banner",
            found(null, LOG, LOG, Is.MOSTLY_KEPT, Is.CERTAIN, Is.ONE_RECORD),
            new Repeat(LOG, false)),
        arguments("a shorter copy", isShorter(Is.CERTAIN), new Repeat(LOG, false)),
        arguments("perhaps a shorter copy", isShorter(), new Hold(Doubt.MAY_BE_A_COPY, LOG)),
        arguments(
            "a copy that is arriving",
            found(null, LOG, LOG, Is.CUT, Is.MOSTLY_KEPT),
            new Wait(LOG)),
        arguments(
            "the start of a new file",
            new Facts(List.of(), null, null, LONGER),
            new PartOf(LONGER)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void aFileGetsItsVerdict(String name, Facts facts, Verdict verdict) {
    assertThat(Rules.decide(facts, FORM)).as(name).isEqualTo(verdict);
  }
}

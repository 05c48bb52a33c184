package dev.logsieve.compare.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/** Publishes compare.json and report.html as any other output is: whole, and over nothing else. */
public final class ReportFolder {
  private ReportFolder() {}

  /** Declares where a command's report goes. */
  public static Setting<String> setting(SettingGroup group, String key) {
    return group
        .one(key, Function.identity())
        .flag("--report", "DIR", "The folder for compare.json and report.html.")
        .leavesResultAlone();
  }

  /** Refuses a folder that holds anything but an earlier report. */
  public static FolderStaging at(Storage storage, String typed, RerunRule.Replace replace)
      throws IOException {
    return FolderStaging.checked(storage, typed, new RerunRule("report", replace));
  }

  /** The folder must be open in the commit. */
  public static void publish(FolderStaging folder, Commit commit, Report report, PrintStream out)
      throws IOException {
    Storage storage = folder.output().storage();
    storage.write(folder.sealedFile("compare.json"), Json.bytes(report.json()));
    storage.write(
        folder.sealedFile("report.html"), render(ReportFolder.class, "report.mustache", report));
    folder.seal(Json.object());
    commit.publish(
        () -> out.println(report.text() + "\nReport: " + folder.output() + "/report.html"));
  }

  /** Fills the template that lies beside {@code owner}. Mustache escapes every value. */
  public static byte[] render(Class<?> owner, String template, Object model) throws IOException {
    String text = IOUtils.toString(requireNonNull(owner.getResource(template)), UTF_8);
    StringWriter page = new StringWriter();
    new DefaultMustacheFactory().compile(new StringReader(text), template).execute(page, model);
    return page.toString().getBytes(UTF_8);
  }
}

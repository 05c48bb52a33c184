package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.reader.files.FileListing;
import java.io.PrintStream;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a job is given to run with.
 *
 * @param otherInputs the files of each of {@link Job#otherInputs}
 * @param workFolder a shared folder that is deleted when the run ends
 * @param terminal where to draw progress, if anywhere
 * @param previewRows how many rows of its result a job may show in the summary
 */
public record JobContext(
    Engine engine,
    InputSettings input,
    Function<Setting<?>, FileListing> otherInputs,
    Path workFolder,
    @Nullable PrintStream terminal,
    int previewRows) {}

package dev.logsieve.pipeline.job;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.reader.files.FileListing;
import java.io.PrintStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a job is given to run with.
 *
 * @param list the files of {@link Job#listPaths}
 * @param workFolder a shared folder that is deleted when the run ends
 * @param terminal where to draw progress, if anywhere
 */
public record JobContext(
    Engine engine,
    InputSettings input,
    FileListing list,
    Path workFolder,
    @Nullable PrintStream terminal) {}

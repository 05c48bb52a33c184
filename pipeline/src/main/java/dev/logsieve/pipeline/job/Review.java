package dev.logsieve.pipeline.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.pipeline.ledger.Observations;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.scan.Counts;
import java.util.List;

/**
 * What a run found, for a job to judge and add to.
 *
 * @param notes lines for the summary
 * @param details further sections for _run.json
 */
public record Review(
    Counts input,
    Observations observations,
    FieldCheck fields,
    long outputRows,
    List<String> notes,
    ObjectNode details) {}

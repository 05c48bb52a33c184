package dev.logsieve.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Numbers;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.json.Timestamps;
import java.io.IOException;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** One core over a buffer of lines. An operation is a byte, so the scores are MB a second. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(ScannerBenchmark.BYTES)
public class ScannerBenchmark {
  static final int BYTES = 4 << 20;

  @Param({"ascii", "chinese", "nested"})
  public String lines = "";

  private final byte[] buffer = new byte[BYTES + Bytes.PADDING];
  private final LineScanner scanner = new LineScanner();
  private final Field time = scanner.root().child("time");
  private final Field count = scanner.root().child("count");
  private final Field ratio = scanner.root().child("ratio");
  private final Field title = scanner.root().child("title");
  private final JsonText text = new JsonText();
  private final Timestamps times = TimeFormat.UTC.parser();
  private final JsonFactory jackson = new JsonFactory();
  private int end;

  @Setup
  public void fill() {
    Random random = new Random(1);
    String word = lines.equals("chinese") ? "数据处理，" : "pipeline ";
    while (end < BYTES - 2000) {
      String rest = "\"" + word.repeat(10 + random.nextInt(30)) + "\"";
      if (lines.equals("nested")) {
        int depth = 5 + random.nextInt(15);
        rest =
            ("{\"id\":" + random.nextInt(1000) + ",\"more\":[true,").repeat(depth)
                + "null"
                + "]}".repeat(depth);
      }
      byte[] line =
          ("{\"time\":\""
                  + Instant.ofEpochMilli(1_798_588_800_000L + end)
                  + "\",\"count\":"
                  + random.nextInt(1_000_000)
                  + ",\"ratio\":"
                  + random.nextInt(1, 10_000) / 100.0
                  + ",\"title\":\""
                  + word.repeat(1 + random.nextInt(6))
                  + "\",\"rest\":"
                  + rest
                  + "}\n")
              .getBytes(UTF_8);
      System.arraycopy(line, 0, buffer, end, line.length);
      end += line.length;
    }
  }

  @Benchmark
  public void scan(Blackhole sink) throws Rejection {
    for (int position = 0; position < end; ) {
      position = scanner.scan(buffer, position) + 1;
      sink.consume(title.start());
    }
  }

  @Benchmark
  public void scanAndDecode(Blackhole sink) throws Rejection {
    for (int position = 0; position < end; ) {
      position = scanner.scan(buffer, position) + 1;
      sink.consume(times.parseMicros(text.scalar(buffer, time.start(), time.end())));
      sink.consume(Numbers.parseLong(text.scalar(buffer, count.start(), count.end())));
      sink.consume(Numbers.parseDouble(text.scalar(buffer, ratio.start(), ratio.end())));
      sink.consume(text.string(buffer, title.start(), title.end()).length());
    }
  }

  /** Jackson at its quickest: one streaming parser over all lines, decoding nothing. */
  @Benchmark
  public void jacksonTokens(Blackhole sink) throws IOException {
    try (JsonParser parser = jackson.createParser(buffer, 0, end)) {
      while (parser.nextToken() != null) {
        sink.consume(parser.currentTokenId());
      }
    }
  }
}

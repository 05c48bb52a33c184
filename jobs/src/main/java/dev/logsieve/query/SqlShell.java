package dev.logsieve.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.spark.Statements;
import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.slf4j.LoggerFactory;

/** The sql command on a terminal: line editing, history and completion, from JLine. */
final class SqlShell {
  private static final Pattern QUIT = Pattern.compile("(?i)\\s*(exit|quit)\\s*;?\\s*");
  private static final int CANCEL_PERIOD_MILLIS = 200;

  private final SqlSession session;
  private final Console console;
  private final AtomicBoolean isCancelled = new AtomicBoolean();
  private String lastStatement = "";

  SqlShell(SqlSession session, Console console) {
    this.session = session;
    this.console = console;
  }

  /**
   * Asks for more lines until a statement has its semicolon, and treats no character as an escape.
   */
  private static final class StatementParser extends DefaultParser {
    StatementParser() {
      setEscapeChars(null);
      setQuoteChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE
          && !QUIT.matcher(line).matches()
          && !Statements.split(line).rest().isEmpty()) {
        throw new EOFError(-1, -1, "the statement has no semicolon yet");
      }
      return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int position) {
      char next = buffer.charAt(position);
      return !Character.isLetterOrDigit(next) && "_.`".indexOf(next) < 0;
    }
  }

  void run() throws IOException {
    // A statement may start several jobs, or be planning one when Ctrl-C comes.
    Timer canceller = new Timer("logsieve-cancel", true);
    canceller.schedule(
        new TimerTask() {
          @Override
          public void run() {
            synchronized (isCancelled) {
              if (isCancelled.get()) {
                session.cancel();
              }
            }
          }
        },
        0,
        CANCEL_PERIOD_MILLIS);
    // This provider calls stty, and so needs no native library.
    try (Terminal terminal =
        new ExecTerminalProvider()
            .sysTerminal(
                "logsieve",
                System.getenv("TERM"),
                false,
                UTF_8,
                true,
                Terminal.SignalHandler.SIG_DFL,
                false,
                SystemStream.Output)) {
      terminal.handle(Terminal.Signal.INT, signal -> isCancelled.set(true));
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new StatementParser())
              .completer(this::complete)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     ...> ")
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .build();
      historyFile().ifPresent(file -> reader.setVariable(LineReader.HISTORY_FILE, file));
      console
          .err()
          .println(
              "End a statement with a semicolon. Tab completes a name, Ctrl-C cancels, and Ctrl-D"
                  + " leaves.");
      while (readAndRun(reader)) {
        reader.getHistory().save();
      }
    } finally {
      canceller.cancel();
    }
  }

  /** Returns false when the user leaves. */
  private boolean readAndRun(LineReader reader) {
    String text;
    try {
      text = reader.readLine("logsieve> ");
    } catch (UserInterruptException lineDropped) {
      return true;
    } catch (EndOfFileException left) {
      return false;
    }
    if (QUIT.matcher(text).matches()) {
      return false;
    }
    try {
      for (String statement : Statements.split(text).all()) {
        if (isCancelled.get()) {
          throw new InterruptedIOException();
        }
        lastStatement = statement;
        session.execute(statement);
      }
    } catch (Exception failure) {
      console.err().println(isCancelled.get() ? "Cancelled." : Failure.of(failure).message());
    }
    synchronized (isCancelled) {
      isCancelled.set(false);
    }
    return true;
  }

  /**
   * Offers every table and view, and the fields of those that this statement or the last one names.
   */
  private void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    Set<String> names = new TreeSet<>();
    try {
      for (String relation : session.relations()) {
        names.add(relation);
        if (line.line().contains(relation) || lastStatement.contains(relation)) {
          names.addAll(session.fieldsOf(relation));
        }
      }
    } catch (Exception unreachable) {
      LoggerFactory.getLogger(SqlShell.class)
          .info("Some names cannot be completed: {}", Failure.of(unreachable).message());
    }
    names.stream()
        .filter(name -> name.equals(Messages.plain(name)))
        .forEach(name -> candidates.add(new Candidate(name)));
  }

  /** Statements may name people, so only the owner may read it. */
  private static Optional<Path> historyFile() {
    Path file =
        Path.of(
            Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")),
            ".logsieve_history");
    Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rw-------");
    try {
      return Optional.of(
          Files.exists(file)
              ? Files.setPosixFilePermissions(file, mode)
              : Files.createFile(file, PosixFilePermissions.asFileAttribute(mode)));
    } catch (IOException noHome) {
      return Optional.empty();
    }
  }
}

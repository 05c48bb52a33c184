package dev.logsieve.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** The text of one log in some record form, and where each of its numbered records lies in it. */
final class ModelLog {
  static final List<String> FORMS =
      List.of("lines", "prefixed", ".", ".[]", ".records[]", "cri", "docker");

  /** The number of the start-up line, which many logs share. */
  static final int BANNER = 0;

  final String form;
  final List<Integer> numbers = new ArrayList<>();

  /** The records that were taken out of it. */
  final List<Integer> removed = new ArrayList<>();

  /** The values of --records under which a load has seen it. */
  final Set<String> readAs = new HashSet<>();

  private final List<String> texts = new ArrayList<>();

  ModelLog(String form) {
    this.form = form;
  }

  /** Some records are long enough to carry a file past the head by which it is known. */
  void add(int number, Random random) {
    String pad = "x".repeat(number == BANNER || random.nextInt(3) > 0 ? 2 : 1500);
    String record = "{'pad':'%s','records':[{}],'n':%d}".formatted(pad, number);
    String text =
        switch (form) {
          case "prefixed" -> "web {} says: " + record + "\n";
          case "." -> record.replace(",", ",\n  ") + "\n";
          case ".[]", ".records[]" -> record;
          case "cri" ->
              ("T stdout P "
                      + record.substring(0, 5)
                      + "\nT stdout F "
                      + record.substring(5)
                      + "\n")
                  .replace("T ", "2026-12-30T10:00:00Z ");
          case "docker" -> "{'log':'" + record.replace("'", "\\'") + "\\n','stream':'stdout'}\n";
          default -> record + "\n";
        };
    numbers.add(number);
    texts.add(text.replace('\'', '"'));
  }

  boolean hasBanner() {
    return numbers.get(0) == BANNER;
  }

  void remove(int index) {
    removed.add(numbers.remove(index));
    texts.remove(index);
  }

  /** A document gains records before its closing brackets. */
  String text() {
    return upTo(texts.size()) + (form.equals(".[]") ? "]" : form.equals(".records[]") ? "]}" : "");
  }

  /** The text up to the end of the first {@code count} records. */
  String upTo(int count) {
    List<String> some = texts.subList(0, count);
    return switch (form) {
      case ".[]" -> "[" + String.join(",", some);
      case ".records[]" -> "{\"records\":[" + String.join(",", some);
      default -> String.join("", some);
    };
  }

  /**
   * The records that the first {@code length} bytes have for certain. A document's need the byte
   * after them.
   */
  List<Integer> wholeIn(int length) {
    return endingBy(form.endsWith("[]") ? length - 1 : length);
  }

  /** The records that the first {@code length} bytes have, but perhaps for a line end. */
  List<Integer> nearlyWholeIn(int length) {
    return endingBy(length + 1);
  }

  private List<Integer> endingBy(int length) {
    int count = 0;
    while (count < texts.size() && upTo(count + 1).length() <= length) {
      count++;
    }
    return List.copyOf(numbers.subList(0, count));
  }
}

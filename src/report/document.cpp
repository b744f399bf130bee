#include "report/document.h"

#include <algorithm>
#include <numeric>
#include <ostream>
#include <utility>

#include "report/escape.h"
#include "support/containers.h"

namespace vkbench::report {
namespace {

constexpr std::size_t kWidth = 100;
constexpr std::size_t kGap = 2;
constexpr std::size_t kNarrowestWrap = 10;

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

std::size_t width(std::string_view text) { return std::count_if(text.begin(), text.end(), starts_character); }

/// Breaks after a space or a slash where there is one.
std::vector<std::string> wrap(const std::string& raw, std::size_t limit) {
  const std::string text = printable(raw);
  std::vector<std::string> lines;
  std::size_t start = 0;
  std::size_t used = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && ++used > limit) {
      const std::string_view full = std::string_view(text).substr(start, i - start);
      const std::size_t last = text[i] == ' ' ? std::string::npos : full.find_last_of(" /");
      lines.emplace_back(last == std::string::npos ? full : full.substr(0, last + 1));
      start += lines.back().size();
      start += text[start] == ' ' ? 1 : 0;
      used = width(std::string_view(text).substr(start, i + 1 - start));
    }
  }
  lines.push_back(text.substr(start));
  return lines;
}

void end_line(std::string& out) {
  out.erase(out.find_last_not_of(' ') + 1);
  out += '\n';
}

void write_wrapped(std::string& out, const std::string& text, std::size_t indent = 0) {
  for (const std::string& line : wrap(text, kWidth - indent)) {
    out += std::string(indent, ' ') + line;
    end_line(out);
  }
}

/// What each column needs, less what the widest columns of words must give up for the table to fit.
std::vector<std::size_t> column_widths(const Table& table) {
  std::vector<std::size_t> widths(table.columns.size());
  for (const Table::Line& line : table.lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(kWidth, width(printable(line.cells[i]))));
    }
  }
  for (auto total = std::accumulate(widths.begin(), widths.end(), kGap * (widths.size() - 1)); total > kWidth;
       --total) {
    const auto slack = [&](std::size_t i) { return table.columns[i].numeric ? 0 : widths[i]; };
    std::size_t widest = 0;
    for (std::size_t i = 1; i < widths.size(); ++i) {
      widest = slack(i) > slack(widest) ? i : widest;
    }
    widths[widest] -= slack(widest) > kNarrowestWrap ? 1 : 0;
  }
  return widths;
}

void write_line(std::string& out, const Table& table, const std::vector<std::size_t>& widths,
                const Table::Line& line) {
  std::vector<std::vector<std::string>> cells;
  std::size_t height = 1;
  std::size_t filled = 0;  // where the last cell that has text ends
  std::size_t position = 0;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    height = std::max(height, cells.emplace_back(wrap(line.cells[i], widths[i])).size());
    position += widths[i] + kGap;
    filled = line.cells[i].empty() ? filled : position;
  }
  const std::string note = printable(line.note);
  const bool beside = filled + width(note) <= kWidth;
  for (std::size_t level = 0; level < height; ++level) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string piece = level < cells[i].size() ? cells[i][level] : "";
      const std::string padding(widths[i] - width(piece), ' ');
      out += (table.columns[i].numeric ? padding + piece : piece + padding) + std::string(kGap, ' ');
    }
    if (level == 0 && beside) {
      out.replace(out.size() - (position - filled), std::string::npos, note);
    }
    end_line(out);
  }
  if (!beside && !note.empty()) {
    write_wrapped(out, note, 4);
  }
}

Table::Line titles(const Table& table) { return {.cells = to_vector(table.columns, &Table::Column::title)}; }

/// Puts what `write` adds between ANSI codes, unless `code` is empty.
template <typename Write>
void paint(std::string& out, const std::string& code, const Write& write) {
  out += code.empty() ? "" : "\x1b[" + code + "m";
  write();
  out.insert(out.size() - 1, code.empty() ? "" : "\x1b[0m");
}

void write_table(std::ostream& stream, Table table, bool colour) {
  table.lines.insert(table.lines.begin(), titles(table));
  const std::vector<std::size_t> widths = column_widths(table);
  for (const Table::Line& line : table.lines) {
    std::string out;
    paint(out, colour && line.alarming ? "31" : "", [&] { write_line(out, table, widths, line); });
    stream << out;
  }
}

void write_markdown_table(std::ostream& stream, const Table& table) {
  const auto write_cells = [&](const Table::Line& line) {
    for (const std::string& cell : line.cells) {
      stream << "| " << escape_markdown(cell) << " ";
    }
    stream << "|\n";
  };
  write_cells(titles(table));
  for (const Table::Column& column : table.columns) {
    stream << (column.numeric ? "|--:" : "|---");
  }
  stream << "|\n";
  std::ranges::for_each(table.lines, write_cells);
}

const Table* table_with_lines(const Block& block) {
  const auto* table = std::get_if<Table>(&block);
  return table != nullptr && !table->lines.empty() ? table : nullptr;
}

}  // namespace

Table compact(Table table) {
  for (Table::Line& line : table.lines) {
    line.cells.resize(table.columns.size());
  }
  for (auto column = std::ssize(table.columns); column-- > 0;) {
    if (std::ranges::all_of(table.lines,
                            [&](const Table::Line& line) { return line.cells[column].empty(); })) {
      table.columns.erase(table.columns.begin() + column);
      for (Table::Line& line : table.lines) {
        line.cells.erase(line.cells.begin() + column);
      }
    }
  }
  return table;
}

Table with_note_column(Table table) {
  for (Table::Line& line : table.lines) {
    line.cells.resize(table.columns.size());
    line.cells.push_back(std::exchange(line.note, ""));
  }
  table.columns.push_back({.title = "notes"});
  return compact(std::move(table));
}

void write_text(const Document& document, std::ostream& stream, bool colour) {
  const auto write = [&](const std::string& text, const char* code) {
    std::string out;
    paint(out, colour ? code : "", [&] { write_wrapped(out, text); });
    stream << out;
  };
  write(document.title, "1");
  const Block* previous = nullptr;
  for (const Block& block : document.blocks) {
    const bool after_table = previous != nullptr && std::holds_alternative<Table>(*previous);
    const bool after_paragraph = previous == nullptr || std::holds_alternative<Paragraph>(*previous);
    if (const auto* heading = std::get_if<Heading>(&block)) {
      stream << '\n';
      write(heading->text, "1");
    } else if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      stream << (after_table ? "\n" : "");
      write(paragraph->text, paragraph->warning ? "33" : "");
    } else if (const Table* table = table_with_lines(block)) {
      stream << (after_table || after_paragraph ? "\n" : "");
      write_table(stream, compact(*table), colour);
    } else {
      continue;
    }
    previous = &block;
  }
}

void write_markdown(const Document& document, std::ostream& stream) {
  stream << "## " << escape_markdown(document.title) << "\n";
  for (const Block& block : document.blocks) {
    if (const auto* heading = std::get_if<Heading>(&block)) {
      stream << "\n### " << escape_markdown(heading->text) << "\n";
    } else if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      stream << (paragraph->warning ? "\n> " : "\n") << escape_markdown(paragraph->text) << "\n";
    } else if (const Table* table = table_with_lines(block)) {
      stream << '\n';
      write_markdown_table(stream, with_note_column(*table));
    }
  }
}

}  // namespace vkbench::report

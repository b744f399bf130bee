// What a report says, apart from how it is written. All text is plain; each writer escapes it.
#pragma once

#include <iosfwd>
#include <string>
#include <variant>
#include <vector>

namespace vkbench::report {

struct Heading {
  std::string text;
};

struct Paragraph {
  std::string text;
  bool warning = false;
};

struct Table {
  struct Column {
    std::string title;
    bool numeric = false;
  };
  struct Line {
    std::vector<std::string> cells;  // may stop short of the last column
    std::string note;
    bool alarming = false;
  };

  std::vector<Column> columns;  // one whose cells are all empty is left out
  std::vector<Line> lines;
};

/// Markup that only the HTML writer shows, and does not escape.
struct Figure {
  std::string html;
};

using Block = std::variant<Heading, Paragraph, Table, Figure>;

struct Document {
  std::string title;
  std::vector<Block> blocks;
};

/// For a terminal of 100 columns. With `colour`, headings are bold, and warnings and alarming lines stand
/// out.
void write_text(const Document& document, std::ostream& stream, bool colour);
void write_markdown(const Document& document, std::ostream& stream);

/// `table` without its empty columns, and with a cell in every column.
Table compact(Table table);

/// The same, with the notes as a last column.
Table with_note_column(Table table);

}  // namespace vkbench::report

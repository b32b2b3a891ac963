//! Text with the places where it may break, laid out as rustfmt lays out a type.

/// A sequence of texts and docs.
macro_rules! docs {
    ($($part:expr),* $(,)?) => { $crate::print::doc::Doc::Sequence(vec![$($crate::print::doc::Doc::from($part)),*]) };
}

const INDENT: usize = 4;

#[derive(Clone, Debug)]
pub(super) enum Doc {
    Text(String),
    Sequence(Vec<Doc>),
    /// Items between brackets: on one line, or else one to a line.
    List(char, Vec<Doc>, char),
    /// Text after a space, or on a line of its own when it does not fit.
    Continuation(Box<Doc>),
}

impl Doc {
    pub(super) const EMPTY: Doc = Doc::Sequence(Vec::new());

    /// `<A, B>`, or nothing without arguments.
    pub(super) fn angled(items: Vec<Doc>) -> Doc {
        if items.is_empty() { Doc::EMPTY } else { Doc::List('<', items, '>') }
    }

    /// `A + B + C`
    pub(super) fn sum(bounds: Vec<Doc>) -> Doc {
        let mut bounds = bounds.into_iter();
        let first = bounds.next();
        Doc::Sequence(first.into_iter().chain(bounds.map(|bound| docs!["+ ", bound].continued())).collect())
    }

    pub(super) fn continued(self) -> Doc {
        Doc::Continuation(Box::new(self))
    }

    pub(super) fn on_one_line(&self) -> String {
        let mut line = String::new();
        self.write_flat(&mut line);
        line
    }

    pub(super) fn wrapped(&self, width: usize) -> String {
        let mut page = Page { text: String::new(), column: 0, width };
        page.write(self, 0, 0);
        page.text
    }

    fn write_flat(&self, line: &mut String) {
        match self {
            Doc::Text(text) => line.push_str(text),
            Doc::Sequence(parts) => parts.iter().for_each(|part| part.write_flat(line)),
            Doc::List(open, items, close) => {
                line.push(*open);
                for (index, item) in items.iter().enumerate() {
                    line.push_str(if index == 0 { "" } else { ", " });
                    item.write_flat(line);
                }
                line.push(*close);
            }
            Doc::Continuation(rest) => {
                line.push(' ');
                rest.write_flat(line);
            }
        }
    }

    fn width(&self) -> usize {
        match self {
            Doc::Text(text) => text.chars().count(),
            Doc::Sequence(parts) => parts.iter().map(Doc::width).sum(),
            Doc::List(_, items, _) => items.iter().map(Doc::width).sum::<usize>() + 2 * items.len().max(1),
            Doc::Continuation(rest) => rest.width() + 1,
        }
    }
}

impl<T: Into<String>> From<T> for Doc {
    fn from(text: T) -> Doc {
        Doc::Text(text.into())
    }
}

struct Page {
    text: String,
    column: usize,
    width: usize,
}

impl Page {
    /// `reserved` is the room to leave on the line for what follows.
    fn write(&mut self, doc: &Doc, indent: usize, reserved: usize) {
        let fits = self.column + doc.width() + reserved <= self.width;
        match doc {
            Doc::Sequence(parts) if !fits => {
                for (index, part) in parts.iter().enumerate() {
                    self.write(part, indent, if index + 1 == parts.len() { reserved } else { 0 });
                }
            }
            Doc::List(open, items, close) if !fits && !items.is_empty() => {
                self.text.push(*open);
                for item in items {
                    self.new_line(indent + INDENT);
                    self.write(item, indent + INDENT, 1);
                    self.text.push(',');
                }
                self.new_line(indent);
                self.text.push(*close);
                self.column += 1;
            }
            Doc::Continuation(rest) if !fits => {
                self.new_line(indent + INDENT);
                self.write(rest, indent + INDENT, reserved);
            }
            _ => {
                doc.write_flat(&mut self.text);
                self.column += doc.width();
            }
        }
    }

    fn new_line(&mut self, indent: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Doc;

    fn generic_type() -> impl Strategy<Value = Doc> {
        "[A-Z][a-zé]{0,6}".prop_map(Doc::from).prop_recursive(4, 40, 3, |argument| {
            ("[A-Z][a-z]{0,6}", prop::collection::vec(argument, 1..4))
                .prop_map(|(name, arguments)| docs![name, Doc::angled(arguments)])
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn wrapping_changes_only_the_layout_and_keeps_to_the_width(doc in generic_type(), width in 28..60usize) {
            let wrapped = doc.wrapped(width);
            let squeeze = |text: &str| text.split_whitespace().collect::<String>().replace(",>", ">");
            prop_assert_eq!(squeeze(&wrapped), squeeze(&doc.on_one_line()));
            prop_assert!(wrapped.lines().all(|line| line.chars().count() <= width), "{wrapped}");
            prop_assert_eq!(wrapped.contains('\n'), doc.on_one_line().chars().count() > width);
        }
    }
}

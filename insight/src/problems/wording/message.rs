//! A message in its parts.

use crate::{Remark, Span};

const ANNOTATIONS_NEEDED: &str = "type annotations needed";

#[derive(Default)]
pub(crate) struct Wording {
    pub(crate) code: Option<&'static str>,
    /// What is wrong, close to rustc's words.
    pub(super) headline: String,
    /// What the opaque has to do with it. Empty when the headline says so.
    pub(crate) cause: String,
    pub(crate) needs_annotation: bool,
    pub(crate) label: Option<String>,
    pub(crate) notes: Vec<Remark>,
}

impl Wording {
    pub(super) fn new(code: impl Into<Option<&'static str>>, headline: impl Into<String>) -> Wording {
        Wording { code: code.into(), headline: headline.into(), ..Wording::default() }
    }

    pub(super) fn ambiguity(code: &'static str, cause: String) -> Wording {
        Wording { needs_annotation: true, ..Wording::new(code, ANNOTATIONS_NEEDED).because(cause) }
            .label(ANNOTATIONS_NEEDED)
    }

    pub(super) fn because(self, cause: impl Into<String>) -> Wording {
        Wording { cause: cause.into(), ..self }
    }

    pub(super) fn label(self, label: impl Into<String>) -> Wording {
        Wording { label: Some(label.into()), ..self }
    }

    pub(super) fn note(mut self, text: impl Into<String>, span: Option<Span>) -> Wording {
        self.notes.push(Remark::new(text, span));
        self
    }

    pub(crate) fn message(&self) -> String {
        if self.cause.is_empty() { self.headline.clone() } else { format!("{}: {}", self.headline, self.cause) }
    }
}

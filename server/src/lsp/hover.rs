//! The hover: the hidden type first, a line on where it comes from, then a few quiet lines.

use opaque_insight::{Agreement, Hidden, Hover, Link, Opaque, Span, TypeText, Verification};
use tower_lsp::lsp_types::{self as lsp, HoverContents, MarkupContent, MarkupKind};

use super::markdown;
use super::view::View;
use crate::report::capitalized;
use crate::report::facts::{self, Fact, Part};
use crate::text::Unit;

/// `verified` is what rustc said of the present text, if it was asked.
pub fn render(hover: &Hover, verified: Option<&Verification>, view: &View<'_>) -> lsp::Hover {
    let mut page = Page { view, blocks: Vec::new() };
    for error in &hover.errors {
        page.paragraph(&Fact::default().prose("Error: ").remark(error));
    }
    if let Some(at) = &hover.at_await {
        page.paragraph(&facts::await_heading(at));
        page.list(&Vec::from_iter(at.state.parts.iter().map(facts::part)));
        facts::cancellation(at).iter().for_each(|fact| page.paragraph(fact));
    }
    if let Some(code) = &hover.async_code {
        page.rule();
        page.code_block(&code.declared);
        page.paragraph(&Fact::default().prose(&capitalized(&code.summary)));
        page.list(&facts::of_async_code(code));
    }
    if let Some(whole) = &hover.site_type {
        page.rule();
        page.code_block(&whole.pretty);
        page.paragraph(&cut_short(Fact::default().prose("This type, with its opaque types revealed"), whole));
    }
    for opaque in &hover.opaques {
        page.rule();
        // rustc's answer is for the definition's generic parameters, not a use site's arguments.
        page.opaque(opaque, hover.is_use_site, verified.filter(|_| !hover.is_use_site));
    }
    let kind = if view.abilities.markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents = HoverContents::Markup(MarkupContent { kind, value: page.blocks.join("\n\n") });
    lsp::Hover { contents, range: Some(view.range(&hover.span)) }
}

struct Page<'a> {
    view: &'a View<'a>,
    blocks: Vec<String>,
}

impl Page<'_> {
    fn opaque(&mut self, opaque: &Opaque, is_use_site: bool, verified: Option<&Verification>) {
        let by_rustc = verified.and_then(|verified| {
            let compared = verified.opaques.iter().find(|compared| compared.span == opaque.span)?;
            Some((verified.rustc.as_str(), compared.rustc.as_deref()?, compared.agreement))
        });
        let mut subject = Fact::default().prose("Hidden type");
        if is_use_site {
            subject = subject.prose(" of ").link(&Link { name: opaque.owner.clone(), span: opaque.span.clone() });
        }
        match (&opaque.hidden, by_rustc) {
            (Hidden::Known(ours), Some((rustc, theirs, Agreement::Different))) => {
                self.code_block(theirs);
                let label = subject.prose(&format!(" according to {rustc}. This server infers ")).code(&ours.pretty);
                return self.paragraph(&label.prose(", which is a bug: please report it."));
            }
            (Hidden::Known(known), _) => {
                self.code_block(&known.pretty);
                let mut origin = cut_short(subject, known);
                if let Some(defined_at) = facts::origin(opaque) {
                    origin = origin.prose(", ");
                    origin.parts.extend(defined_at.parts);
                }
                if let Some((rustc, ..)) = by_rustc {
                    origin = origin.prose(&format!(", confirmed by {rustc}"));
                }
                if !known.links.is_empty() && self.view.abilities.markdown && self.view.abilities.hover_links {
                    origin = origin.prose(" · go to ").list(&known.links, Fact::link);
                }
                self.paragraph(&origin);
            }
            (Hidden::Unknown(_) | Hidden::PerImpl, Some((rustc, theirs, _))) => {
                self.code_block(theirs);
                self.paragraph(&subject.prose(&format!(" according to {rustc}")));
            }
            (Hidden::Unknown(why), None) => {
                self.paragraph(&subject.prose(" unknown: ").remark(why));
                if !is_use_site && self.view.document.is_file() {
                    self.paragraph(&Fact::default().prose("The code action “Verify with rustc” asks the compiler."));
                }
            }
            (Hidden::PerImpl, None) => self.paragraph(&subject.prose(" chosen by each impl")),
        }
        self.list(&facts::facts(opaque));
    }

    fn code_block(&mut self, code: &str) {
        self.blocks.push(if self.view.abilities.markdown { markdown::rust_block(code) } else { code.to_owned() });
    }

    fn paragraph(&mut self, fact: &Fact) {
        self.blocks.push(self.line(fact));
    }

    fn list(&mut self, facts: &[Fact]) {
        let item = |fact: &Fact| format!("{}- {}", "  ".repeat(fact.depth), self.line(fact));
        if !facts.is_empty() {
            self.blocks.push(facts.iter().map(item).collect::<Vec<_>>().join("\n"));
        }
    }

    fn rule(&mut self) {
        if !self.blocks.is_empty() {
            self.blocks.push("---".to_owned());
        }
    }

    fn line(&self, fact: &Fact) -> String {
        if !self.view.abilities.markdown {
            return fact.plain(|span| self.place(span).map(|(name, ..)| name).unwrap_or_default());
        }
        let has_links = self.view.abilities.hover_links;
        let part = |part: &Part| match part {
            Part::Prose(prose) => markdown::prose(prose),
            Part::Code(code) => markdown::code(code),
            Part::Link(Link { name, span }) => match self.place(span).filter(|_| has_links) {
                Some((_, file, line)) => markdown::link(&markdown::code(name), &file, line),
                None => markdown::code(name),
            },
            Part::Position(span) => match self.place(span) {
                Some((name, file, line)) if has_links => markdown::link(&markdown::escape(&name), &file, line),
                Some((name, ..)) => markdown::escape(&name),
                None => "a file that cannot be read".to_owned(),
            },
        };
        fact.parts.iter().map(part).collect()
    }

    /// A short name for the place, its file, and its line from 1.
    fn place(&self, span: &Span) -> Option<(String, lsp::Url, u32)> {
        let (file, text) = self.view.file(&span.path)?;
        let line = text.position(span.range.start, Unit::Char).line + 1;
        let name = if span.path == self.view.document.path {
            format!("line {line}")
        } else {
            // Each crate has a root of one of these names.
            let is_root = ["lib.rs", "main.rs"].iter().any(|name| span.path.ends_with(name));
            let owner = crate::paths::qualifier(&span.path, [self.view.document.path.as_path()].into_iter())
                .or_else(|| opaque_insight::manifest::package_name(&span.path).filter(|_| is_root));
            let owner = owner.map(|it| format!(" in {it}")).unwrap_or_default();
            format!("{}:{line}{owner}", span.path.file_name()?.display())
        };
        Some((name, file, line))
    }
}

fn cut_short(subject: Fact, shown: &TypeText) -> Fact {
    if shown.is_cut_short { subject.prose(" (cut short)") } else { subject }
}

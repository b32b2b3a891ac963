//! Answers for people, in rustc's style.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Message, Patch, Renderer, Snippet};
use console::style;
use opaque_insight::{
    Agreement, ApiComparison, Checkup, ComparedOpaque, ComparedVerdict, Coverage, Fix, Health, Hidden, Hover, Notice,
    Opaque, Problem, Rejection, Remark, Severity, Span, Verification,
};

use crate::report::facts::{self, Fact};
use crate::report::{self, Locator, count};
use crate::text::BOM;

pub fn opaques(opaques: &[Opaque], locator: &Locator<'_>) -> String {
    let unknown = opaques.iter().filter(|opaque| matches!(opaque.hidden, Hidden::Unknown(_))).count();
    let mut summary = count(opaques.len(), "opaque type");
    if unknown > 0 {
        summary += &format!(", {unknown} with an unknown hidden type; `opaque-lsp verify` asks rustc");
    }
    paragraphs(opaques.iter().map(|each| opaque(each, locator)), summary)
}

/// `lists_skipped`: whether to say why each body was skipped.
pub fn problems(problems: &[Problem], coverage: &Coverage, lists_skipped: bool, locator: &Locator<'_>) -> String {
    let tally =
        [(Severity::Error, "error"), (Severity::Warning, "warning")].into_iter().filter_map(|(severity, noun)| {
            let number = problems.iter().filter(|problem| problem.severity == severity).count();
            (number > 0).then(|| count(number, noun))
        });
    let tally = Some(tally.collect::<Vec<_>>().join(" and ")).filter(|tally| !tally.is_empty());
    let summary = format!("{} with opaque types or futures", tally.as_deref().unwrap_or("no problems"));
    let hint = if coverage.skipped.is_empty() || lists_skipped { "" } else { "; `--strict` lists them" };
    let summary = format!("{summary}\n{}{hint}", report::coverage_summary(coverage.checked, coverage.skipped.len()));
    let skipped = coverage.skipped.iter().filter(|_| lists_skipped).map(|why| {
        let title = Level::ERROR.with_name("skipped").primary_title(&why.text);
        render(&[title.elements(why.span.iter().filter_map(|span| marked(span, locator)))])
    });
    paragraphs(by_cause(problems, locator).iter().map(|each| problem(each, locator)).chain(skipped), summary)
}

/// The first of the problems that have the same guilty lines, with a list of the others, and with their own fixes.
fn by_cause(problems: &[Problem], locator: &Locator<'_>) -> Vec<Problem> {
    let (mut groups, mut of_cause) = (Vec::<Vec<&Problem>>::new(), HashMap::new());
    for problem in problems {
        let lines = Vec::from_iter(problem.guilty_spans());
        let index = if lines.is_empty() {
            groups.len()
        } else {
            *of_cause.entry((problem.severity, lines)).or_insert(groups.len())
        };
        groups.resize(groups.len().max(index + 1), Vec::new());
        groups[index].push(problem);
    }
    let joined = |group: Vec<&Problem>| {
        let (mut first, others) = (group[0].clone(), &group[1..]);
        let list = String::from_iter(others.iter().map(|it| format!("\n{}: {}", locator.of(&it.span), it.message)));
        let text = format!("the same cause breaks {}:{list}", count(others.len(), "more place"));
        first.notes.extend((!others.is_empty()).then_some(Remark { text, span: None }));
        for fix in others.iter().flat_map(|it| &it.fixes) {
            first.fixes.extend(first.fixes.iter().all(|it| it.edits != fix.edits).then(|| fix.clone()));
        }
        first
    };
    groups.into_iter().map(joined).collect()
}

pub fn hover(hover: &Hover, locator: &Locator<'_>) -> String {
    let plain = |fact: &Fact| format!("{}{}", "  ".repeat(fact.depth), fact.plain(|span| locator.of(span).to_string()));
    let errors = hover.errors.iter().map(|error| plain(&Fact::default().prose("error: ").remark(error)));
    let async_code = hover.async_code.iter().map(|code| {
        let title = Level::INFO.with_name("future").primary_title(format!("`{}`, {}", code.declared, code.summary));
        let notes = facts::of_async_code(code).into_iter().map(|fact| Level::NOTE.no_name().message(plain(&fact)));
        render(&[title.elements(marked(&hover.span, locator)).elements(notes)])
    });
    let at_await = hover.at_await.iter().map(|at| {
        let title = Level::INFO.with_name("await").primary_title(plain(&facts::await_heading(at)));
        let notes = at.state.parts.iter().map(facts::part).chain(facts::cancellation(at));
        render(&[title
            .elements(marked(&hover.span, locator))
            .elements(notes.map(|it| Level::NOTE.no_name().message(plain(&it))))])
    });
    let whole = hover.site_type.iter().map(|whole| format!("the type here, revealed: {}", whole.pretty));
    let opaques = hover.opaques.iter().map(|each| opaque(each, locator));
    Vec::from_iter(errors.chain(at_await).chain(async_code).chain(whole).chain(opaques)).join("\n\n") + "\n"
}

pub fn api_changes(comparison: &ApiComparison, locator: &Locator<'_>) -> String {
    let breaks = comparison.changes.iter().filter(|change| change.severity == Severity::Error).count();
    let mut summary =
        format!("compared {}, {}", count(comparison.compared, "public opaque type"), count(breaks, "error"));
    if comparison.unguarded > 0 {
        summary += &format!("; {} with an answer that the snapshot does not know", comparison.unguarded);
    }
    if !comparison.absent_crates.is_empty() {
        summary += &format!("; not selected, so not compared: {}", comparison.absent_crates.join(", "));
    }
    paragraphs(comparison.changes.iter().map(|each| problem(each, locator)), summary)
}

pub fn verification(verification: &Verification, locator: &Locator<'_>) -> String {
    let opaques = verification.opaques.iter().map(|opaque| compared_opaque(opaque, locator));
    let verdicts = verification.verdicts.iter().map(|verdict| compared_verdict(verdict, locator));
    paragraphs(opaques.chain(verdicts), report::verification_summary(verification, locator))
}

pub fn checkups(checkups: &[Checkup]) -> String {
    let width = checkups.iter().map(|checkup| checkup.subject.len()).max().unwrap_or(0);
    let mut output = String::new();
    for Checkup { subject, health, finding, help } in checkups {
        let health = match health {
            Health::Ok => style("ok").green(),
            Health::Warning => style("warning").yellow(),
            Health::Error => style("error").red(),
        };
        output += &format!("{:>7}  {subject:width$}  {finding}\n", health.bold());
        if let Some(help) = help {
            output += &format!("{:7}  {:width$}  {} {help}\n", "", "", style("help:").bold());
        }
    }
    output
}

pub fn notice(notice: &Notice) -> String {
    let help = notice.help.iter().map(|help| Level::HELP.message(help));
    renderer(console::colors_enabled_stderr())
        .render(&[level(notice.severity).primary_title(&notice.message).elements(help)])
}

fn opaque(opaque: &Opaque, locator: &Locator<'_>) -> String {
    let plain = |fact: &Fact| fact.plain(|span| locator.of(span).to_string());
    let hidden = match &opaque.hidden {
        Hidden::Known(known) if known.is_cut_short => format!("{}\n(cut short)", known.pretty),
        Hidden::Known(known) => known.pretty.clone(),
        Hidden::PerImpl => "chosen by each impl".to_owned(),
        Hidden::Unknown(why) => plain(&Fact::default().prose("unknown: ").remark(why)),
    };
    let mut notes: Vec<String> = Vec::new();
    for fact in facts::origin(opaque).into_iter().chain(facts::facts(opaque)) {
        match notes.last_mut() {
            Some(parent) if fact.depth > 0 => *parent += &format!("\n{}{}", "  ".repeat(fact.depth), plain(&fact)),
            _ => notes.push(plain(&fact)),
        }
    }
    let title = Level::INFO.with_name("opaque").primary_title(format!("`{}` in `{}`", opaque.declared, opaque.owner));
    let group = title
        .elements(marked(&opaque.span, locator))
        .element(labelled("hidden type", style(hidden).bold().to_string()))
        .elements(notes.into_iter().map(|note| Level::NOTE.no_name().message(note)));
    render(&[group])
}

fn problem(problem: &Problem, locator: &Locator<'_>) -> String {
    let mut title = level(problem.severity).primary_title(&problem.message);
    if let Some(code) = &problem.code {
        title = title.id(code);
    }
    let mut marks = vec![(&problem.span, AnnotationKind::Primary, problem.label.as_deref())];
    let related = problem.notes.iter().filter_map(|note| Some((note.span.as_ref()?, note.text.as_str())));
    marks.extend(related.map(|(span, text)| (span, AnnotationKind::Context, Some(text))));
    marks.sort_by_key(|(span, ..)| (span.path != problem.span.path, &span.path));
    let snippets = marks.chunk_by(|(one, ..), (other, ..)| one.path == other.path).filter_map(|marks| {
        let excerpt = Excerpt::of(marks.iter().map(|(span, ..)| *span), locator)?;
        let marks = marks.iter().map(|(span, kind, label)| kind.span(excerpt.range(span)).label(*label));
        Some(excerpt.snippet().annotations(marks))
    });
    let notes = problem.notes.iter().filter(|note| note.span.is_none()).map(|note| Level::NOTE.message(&note.text));
    let mut groups = vec![title.elements(snippets).elements(notes)];
    groups.extend(problem.fixes.iter().map(|each| fix(each, locator)));
    render(&groups)
}

fn fix<'a>(fix: &'a Fix, locator: &Locator<'_>) -> Group<'a> {
    let snippets = fix.edits.chunk_by(|one, other| one.span.path == other.span.path).filter_map(|edits| {
        let excerpt = Excerpt::of(edits.iter().map(|edit| &edit.span), locator)?;
        Some(excerpt.snippet().patches(edits.iter().map(|edit| Patch::new(excerpt.range(&edit.span), &edit.text))))
    });
    Level::HELP.secondary_title(&fix.title).elements(snippets)
}

fn compared_opaque(opaque: &ComparedOpaque, locator: &Locator<'_>) -> String {
    let side = |name, hidden: &Option<String>| labelled(name, hidden.as_deref().unwrap_or("unknown").to_owned());
    let title = agreement(opaque.agreement).primary_title(format!("the hidden type in `{}`", opaque.owner));
    render(&[title
        .elements(marked(&opaque.span, locator))
        .elements([side(" ours", &opaque.ours), side("rustc", &opaque.rustc)])])
}

fn compared_verdict(verdict: &ComparedVerdict, locator: &Locator<'_>) -> String {
    let describe = |error: &Rejection| {
        let code = error.code.as_ref().map(|code| format!("[{code}]")).unwrap_or_default();
        let place = error.span.as_ref().map(|span| format!(" ({})", locator.of(span))).unwrap_or_default();
        format!("error{code}: {}{place}", error.text())
    };
    let side = |name, errors: &[Rejection]| match errors {
        [] => labelled(name, "no error".to_owned()),
        errors => labelled(name, errors.iter().map(describe).collect::<Vec<_>>().join("\n")),
    };
    let title = agreement(verdict.agreement).primary_title(format!("the {} solver's verdict", verdict.solver));
    render(&[title.elements([side(" ours", &verdict.ours), side("rustc", &verdict.rustc)])])
}

/// The whole lines of one file that some spans touch. Rendering then costs the same however long the file is.
struct Excerpt {
    file: String,
    text: String,
    start: usize,
    first_line: usize,
}

impl Excerpt {
    fn of<'a>(spans: impl Iterator<Item = &'a Span> + Clone, locator: &Locator<'_>) -> Option<Self> {
        let first = spans.clone().min_by_key(|span| span.range.start)?;
        let end = spans.map(|span| span.range.end).max()?;
        let path: &Path = &first.path;
        let contents = locator.sources.contents(path)?;
        let after_bom = if contents.starts_with(BOM) { BOM.len_utf8() } else { 0 };
        let start = contents.get(..first.range.start)?.rfind('\n').map_or(after_bom, |line_break| line_break + 1);
        let end = contents.get(end..)?.find('\n').map_or(contents.len(), |line_break| end + line_break + 1);
        let place = locator.of(first);
        Some(Self {
            file: place.file,
            text: contents.get(start..end)?.to_owned(),
            start,
            first_line: place.line as usize,
        })
    }

    fn range(&self, span: &Span) -> Range<usize> {
        span.range.start.saturating_sub(self.start)..span.range.end.saturating_sub(self.start)
    }

    fn snippet<'a, T: Clone>(&self) -> Snippet<'a, T> {
        Snippet::source(self.text.clone()).path(self.file.clone()).line_start(self.first_line)
    }
}

fn marked<'a>(span: &Span, locator: &Locator<'_>) -> Option<Snippet<'a, Annotation<'a>>> {
    let excerpt = Excerpt::of([span].into_iter(), locator)?;
    Some(excerpt.snippet().annotation(AnnotationKind::Primary.span(excerpt.range(span))))
}

fn labelled<'a>(label: &'a str, text: impl Into<Cow<'a, str>>) -> Message<'a> {
    Level::NOTE.with_name(label).message(text)
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Info => Level::NOTE,
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    }
}

fn agreement(agreement: Agreement) -> Level<'static> {
    match agreement {
        Agreement::Same => Level::NOTE.with_name("same"),
        Agreement::Different => Level::ERROR.with_name("different"),
        Agreement::Unknown => Level::WARNING.with_name("not compared"),
    }
}

fn paragraphs(paragraphs: impl Iterator<Item = String>, summary: String) -> String {
    paragraphs.chain([format!("{}\n", style(summary).bold())]).collect::<Vec<_>>().join("\n\n")
}

fn render(groups: &[Group<'_>]) -> String {
    renderer(console::colors_enabled()).render(groups)
}

fn renderer(is_colored: bool) -> Renderer {
    if is_colored { Renderer::styled() } else { Renderer::plain() }
}

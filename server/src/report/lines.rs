//! The formats with one line for each answer.

use std::collections::HashSet;

use opaque_insight::{Hidden, Holds, Opaque, Problem, Severity, Size};

use super::locator::Locator;

pub fn short(problems: &[Problem], locator: &Locator<'_>) -> String {
    let line = |problem: &Problem| {
        let code = problem.code.as_ref().map(|code| format!("[{code}]")).unwrap_or_default();
        let level = if problem.severity == Severity::Info { "note" } else { level(problem.severity) };
        one_line(&format!("{}: {level}{code}: {}", locator.of(&problem.span), problem.message))
    };
    problems.iter().map(line).collect()
}

pub fn opaques(opaques: &[Opaque], locator: &Locator<'_>) -> String {
    let line = |opaque: &Opaque| {
        let hidden = match &opaque.hidden {
            Hidden::Known(known) => known.exact.clone(),
            Hidden::PerImpl => "chosen by each impl".to_owned(),
            Hidden::Unknown(why) => format!("unknown, because {}", why.text),
        };
        let size = opaque.size.as_ref().and_then(Size::bytes).map(super::prose::bytes);
        let lacks = opaque.auto_traits.iter().filter(|it| it.name != "Unpin" && matches!(it.holds, Holds::No(_)));
        let facts: Vec<String> = size.into_iter().chain(lacks.map(|it| format!("not {}", it.name))).collect();
        let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
        one_line(&format!("{}: {} = {hidden}{facts}", locator.of(&opaque.span), opaque.owner))
    };
    opaques.iter().map(line).collect()
}

/// An annotation for each problem, and one for each guilty line.
pub fn github(problems: &[Problem], locator: &Locator<'_>) -> String {
    let (mut commands, mut marked) = (String::new(), HashSet::new());
    for problem in problems {
        let note = |note: &opaque_insight::Remark| match &note.span {
            Some(span) => format!("\n{}: {}", locator.of(span), note.text),
            None => format!("\n{}", note.text),
        };
        let whole = problem.message.clone() + &String::from_iter(problem.notes.iter().map(note));
        let guilty = problem.guilty_lines.iter().filter_map(|line| Some((line.span.as_ref()?, &line.text)));
        for (span, message) in [(&problem.span, &whole)].into_iter().chain(guilty.filter(|it| marked.insert(it.0))) {
            let (start, end) = (locator.of(span), locator.end_of(span));
            // GitHub takes columns only within one line.
            let columns = if start.line == end.line {
                format!(",col={},endColumn={}", start.column, end.column)
            } else {
                String::new()
            };
            let title = property(format!("opaque-lsp {}", problem.code.as_deref().unwrap_or_default()).trim_end());
            let place = format!("file={},line={},endLine={}{columns}", property(&start.file), start.line, end.line);
            commands += &format!("::{} {place},title={title}::{}\n", level(problem.severity), data(message));
        }
    }
    commands
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ") + "\n"
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_end_a_workflow_command_or_begin_another() {
        assert_eq!(property("a,b::c%0A\n::error"), "a%2Cb%3A%3Ac%250A%0A%3A%3Aerror");
    }
}

//! Counts, notices and summaries, in words.

use opaque_insight::{Agreement, ComparedVerdict, Notice, Verification};

use super::locator::Locator;

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn bytes(number: u64) -> String {
    count(number as usize, "byte")
}

pub fn coverage_summary(checked: usize, skipped: usize) -> String {
    format!("checked {checked} {}, skipped {skipped}", if checked == 1 { "body" } else { "bodies" })
}

pub fn capitalized(prose: &str) -> String {
    let mut prose = prose.to_owned();
    if let Some(initial) = prose.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    prose
}

/// A notice and its help, as one piece of prose.
pub fn notice_text(notice: &Notice) -> String {
    match &notice.help {
        Some(help) => format!("{}; {help}", notice.message),
        None => notice.message.clone(),
    }
}

/// Whether rustc contradicts any of our answers.
pub fn is_contradicted(verification: &Verification) -> bool {
    let opaques = verification.opaques.iter().map(|opaque| opaque.agreement);
    let verdicts = verification.verdicts.iter().map(|verdict| verdict.agreement);
    opaques.chain(verdicts).any(|agreement| agreement == Agreement::Different)
}

/// rustc's verdict on the code, then how far it agrees with us, in one line. A toast shows only the start of it.
pub fn verification_summary(verification: &Verification, locator: &Locator<'_>) -> String {
    let Verification { rustc, reached, unreached, opaques, verdicts } = verification;
    let with = |agreement| opaques.iter().filter(|opaque| opaque.agreement == agreement).count();
    let rejecting: Vec<_> = verdicts.iter().filter(|verdict| !verdict.rustc.is_empty()).collect();
    let mut summary =
        if is_contradicted(verification) { format!("{rustc} disagrees with us: it") } else { rustc.clone() };
    summary += &match rejecting.first() {
        None if unreached.is_empty() => " accepts the code".to_owned(),
        None => format!(" accepts {}", crate_list(reached)),
        Some(ComparedVerdict { solver, rustc: errors, .. }) => {
            let only = if rejecting.len() < verdicts.len() {
                format!(" under the {solver} solver only")
            } else {
                String::new()
            };
            let more = if errors.len() > 1 {
                format!(", and {}", count(errors.len() - 1, "more error"))
            } else {
                String::new()
            };
            let place = errors[0].span.as_ref().map(|span| format!(" ({})", locator.of(span))).unwrap_or_default();
            format!(" rejects the code{only}: {}{place}{more}", errors[0].text())
        }
    };
    if !unreached.is_empty() {
        summary += &format!("; it did not reach {}", crate_list(unreached));
    }
    for verdict in verdicts.iter().filter(|verdict| verdict.agreement == Agreement::Different) {
        summary += &format!(
            "; our {} solver {} it",
            verdict.solver,
            if verdict.ours.is_empty() { "accepts" } else { "rejects" }
        );
    }
    if !rejecting.is_empty() && opaques.iter().all(|opaque| opaque.rustc.is_none()) {
        return summary + "; it gives no hidden types for code that it rejects";
    }
    summary += &format!("; it agrees on {} of {}", with(Agreement::Same), count(opaques.len(), "hidden type"));
    for (agreement, state) in [(Agreement::Different, "different"), (Agreement::Unknown, "known to one side at most")] {
        if with(agreement) > 0 {
            summary += &format!(", {} {state}", with(agreement));
        }
    }
    summary
}

fn crate_list(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(", ")
}

//! The opaques that other crates can reach, and what changed for their callers since a snapshot.

mod changes;
pub(crate) mod compare;
mod facts;
mod reach;
mod snapshot;
mod subjects;

use opaque_solver::CrateId;

pub use self::snapshot::SnapshotError;
use crate::analysis::Analysis;
use crate::{ApiReport, PublicOpaque, Remark, spans};

/// One of several equal stretches of each library's opaques.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub(crate) nth: usize,
    pub(crate) of: usize,
}

/// What a share has of one library.
pub(crate) struct Stretch {
    library: String,
    opaques: Vec<PublicOpaque>,
    gaps: Vec<Remark>,
}

pub(crate) fn joined(shares: Vec<Vec<Stretch>>) -> ApiReport {
    let mut stretches: Vec<Stretch> = shares.into_iter().flatten().collect();
    stretches.sort_by(|one, other| one.library.cmp(&other.library));
    let mut report = ApiReport::default();
    for Stretch { library, opaques, gaps } in stretches {
        report.api.crates.entry(library).or_default().extend(opaques);
        report.gaps.extend(gaps);
    }
    report
}

pub(crate) fn stretches(cx: &Analysis<'_>, share: Share) -> Vec<Stretch> {
    reach::libraries(cx).into_iter().map(|(library, krate)| stretch(cx, library, krate, share)).collect()
}

fn stretch(cx: &Analysis<'_>, library: String, krate: CrateId, Share { nth, of }: Share) -> Stretch {
    let listed = Vec::from_iter(subjects::of_crate(cx, krate).into_iter().filter(|subject| subject.is_listed()));
    let (mut opaques, mut gaps) = (Vec::new(), Vec::new());
    for subject in &listed[listed.len() * nth / of..listed.len() * (nth + 1) / of] {
        let facts = facts::of(cx, subject, None);
        let unknown = |why: Remark| Remark { text: format!("in `{}`, {}", subject.path(), why.text), ..why };
        gaps.extend(facts.gaps.into_iter().flatten().next().map(unknown));
        opaques.push(facts.public);
    }
    let missing = cx.source.missing_items(krate).filter(|_| nth + 1 == of).map(|gap| spans::of_gap(cx, gap));
    gaps.extend(missing.map(|why| Remark { text: format!("`{library}` may have more: {}", why.text), ..why }));
    Stretch { library, opaques, gaps }
}

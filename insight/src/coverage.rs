//! How much of the code was checked, so that finding no problem is not taken for more than it is.

use std::path::Path;

use opaque_solver::{DefId, Gap, ItemKind, Site};
use opaque_typeck::PANICKED;

use crate::analysis::Analysis;
use crate::{Coverage, Remark};

impl Analysis<'_> {
    pub(crate) fn coverage(&self, file: &Path) -> Coverage {
        let mut coverage = Coverage::default();
        let items = self.source.items_of_file(file).into_iter();
        for item in items.filter(|&item| self.guarded(|| self.has_body(item)).unwrap_or(true)) {
            let panicked = || Some(Gap::new(PANICKED, Site::item(item)));
            match self
                .guarded(|| self.engine(item).why_skipped(item).or_else(|| self.why_not_measured(item)))
                .unwrap_or_else(panicked)
            {
                Some(gap) => coverage.skipped.push(self.skipped(item, gap)),
                None => coverage.checked += 1,
            }
        }
        coverage
    }

    fn has_body(&self, item: DefId) -> bool {
        matches!(self.program.item(item).kind, ItemKind::Fn | ItemKind::Const | ItemKind::Static)
            && self.program.body(item).is_some()
    }

    fn skipped(&self, item: DefId, gap: Gap) -> Remark {
        let Remark { text, span } = self.reason(gap);
        let span = span.filter(|it| it.path.is_file() || gap.site.is_some_and(|site| self.is_local(site.owner)));
        let text = format!("`{}` is not checked in full, because {text}", self.member_name(item));
        Remark::new(text, span.or_else(|| self.item_span(item)))
    }
}

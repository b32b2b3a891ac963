//! The opaques that the cursor is on: where they are written, or in the type of what it points at.

use std::path::Path;

use opaque_frontend::Target;
use opaque_solver::{DefId, Ty};

use crate::analysis::Analysis;
use crate::describe::{Instance, Reliance};
use crate::terms::gap_in;
use crate::{Hover, Span};

/// How many of the opaques in a use site's type are described.
const OPAQUES_AT_A_SITE: usize = 8;

pub(crate) struct Cursor {
    span: Span,
    /// Never empty.
    pub(crate) opaques: Vec<Instance>,
    /// At a use site, its type and the item that it is in.
    site: Option<(Ty, DefId)>,
}

impl Analysis<'_> {
    pub(crate) fn hover(&self, path: &Path, offset: usize) -> Option<Hover> {
        let Cursor { span, opaques, site } = self.cursor(path, offset)?;
        let describe = |&opaque: &Instance| self.describe(opaque, &Reliance::near(self, opaque.def, path));
        let opaques: Vec<_> = opaques.iter().filter_map(describe).collect();
        let site_type = site
            .filter(|&(ty, _)| self.as_opaque(ty).is_none() && gap_in(ty).is_none())
            .and_then(|(ty, within)| Some(self.unveil(ty, within, self.solver, 1)).filter(|&unveiled| unveiled != ty))
            .map(|unveiled| self.type_text(unveiled));
        (!opaques.is_empty()).then_some(Hover { span, site_type, is_use_site: site.is_some(), opaques })
    }

    pub(crate) fn cursor(&self, path: &Path, offset: usize) -> Option<Cursor> {
        let pointed = self.source.pointed_at(path, offset)?;
        let (opaques, site) = match pointed.target {
            Target::Opaques(declared) => (declared.into_iter().map(|def| self.declaration(def)).collect(), None),
            Target::Type { owner, ty } => (self.instances_in(ty, owner), Some((ty, owner))),
            Target::Node(site) => {
                let ty = *self.engine(site.owner).checked_body(site.owner).types.get(&site.node)?;
                (self.instances_in(ty, site.owner), Some((ty, site.owner)))
            }
        };
        (!opaques.is_empty()).then(|| Cursor { span: pointed.location.into(), opaques, site })
    }

    fn instances_in(&self, ty: Ty, within: DefId) -> Vec<Instance> {
        let instance = |ty: Ty| Some(self.resolve(Instance { def: self.as_opaque(ty)?, ty, within }));
        self.opaques_in(ty).into_iter().filter_map(instance).take(OPAQUES_AT_A_SITE).collect()
    }
}

//! Opaques of the defining scope as they enter a body: in its return type, and in the results of its calls.

use opaque_solver::{Args, Flags, Kind, Region, Site, Ty};

use super::Checker;
use crate::body::ExprId;

impl Checker<'_> {
    /// The type that returned values are coerced to: `declared`, with its definable opaques opened as the rules say.
    pub(super) fn open_return_type(&mut self, declared: Ty) -> Ty {
        let rules = self.infcx.cx.rules;
        self.infcx.resolve(declared).replace(Flags::OPAQUE, &mut |part| {
            // The next solver leaves one behind a reference to the coercion.
            if matches!(part.kind(), Kind::Ref(_)) && !rules.replaces_opaques_eagerly() {
                return Some(part);
            }
            let def = part.def().filter(|_| part.binders_needed() == 0 && self.infcx.may_normalize(part))?;
            let opened = if rules.replaces_opaques_eagerly() {
                self.infcx.replace_opaques_with_variables(part).ok()
            } else {
                rules.always_normalizes_opaques().then(|| self.infcx.normalize_opaque(part)).flatten()
            };
            let is_ours = self.program.item(def).parent == Some(self.owner);
            self.collect_goals(
                if is_ours { Site::item(def) } else { self.site(self.body.tail_of(self.body.root)) },
                Some(def),
            );
            opened
        })
    }

    /// `output` as the result of the call `at`, which chooses the lifetimes that its definable opaques capture.
    pub(super) fn with_lifetimes_of_call(&mut self, output: Ty, at: ExprId) -> Ty {
        if !self.infcx.cx.rules.distinguishes_calls() {
            return output;
        }
        output.replace(Flags::OPAQUE, &mut |part| {
            let def = part.def().filter(|_| part.binders_needed() == 0 && self.infcx.may_normalize(part))?;
            let params = self.program.opaque(def).identity.args();
            let choose = |(arg, param): (Ty, Ty)| {
                let is_chosen = param.has(Flags::REGION_PARAM) && arg == Ty::erased();
                if is_chosen { Region::OfCall(at.0).into() } else { arg }
            };
            let chosen = Ty::new(part.kind(), part.args().into_iter().zip(params).map(choose).collect::<Args>());
            self.call_results.extend((chosen != part).then_some((chosen, at)));
            Some(chosen)
        })
    }
}

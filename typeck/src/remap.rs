//! From a use of an opaque, in a body's terms, to its definition, in its own.

use opaque_solver::{Flags, Kind, OpaqueUse, Program, Region, Ty, first_bad_argument};

use crate::ProblemKind;

/// The hidden type in terms of the opaque's own parameters, or why this is no defining use.
/// A lifetime that is not among the use's arguments is erased.
pub(crate) fn to_definition(program: &dyn Program, entry: OpaqueUse) -> Result<Ty, ProblemKind> {
    match first_bad_argument(entry.opaque) {
        Some(argument) if argument.has(Flags::UNKNOWN) => return Ok(argument),
        Some(argument) if matches!(argument.kind(), Kind::Param(_)) => {
            return Err(ProblemKind::RepeatedArgument { argument });
        }
        Some(argument) => return Err(ProblemKind::ArgumentIsNoParameter { argument }),
        None => {}
    }
    let Some(def) = entry.opaque.def() else { return Ok(entry.hidden) };
    let params = program.opaque(def).identity.args();
    let mut foreign = None;
    let hidden = entry.hidden.replace(Flags::PARAM, &mut |part| {
        let own = entry.opaque.args().iter().position(|&arg| arg == part).map(|index| params[index]);
        match part.kind() {
            Kind::Param(_) if own.is_none() => foreign = Some(part),
            Kind::Region(Region::Param(_)) => return own.or(Some(Ty::erased())),
            _ => {}
        }
        own
    });
    foreign.map_or(Ok(hidden), |param| Err(ProblemKind::ForeignParameter { param }))
}

/// Whether two hidden types are known to be different types, lifetimes aside.
pub(crate) fn differ(a: Ty, b: Ty) -> bool {
    if a == b || a.is_unknown() || b.is_unknown() || (a.is_region() && b.is_region()) {
        return false;
    }
    a.kind() != b.kind()
        || a.args().len() != b.args().len()
        || a.args().into_iter().zip(b.args()).any(|(a, b)| differ(a, b))
}

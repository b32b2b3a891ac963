//! What fixes and their proofs know of libraries.

use opaque_insight::Analysis;
use opaque_insight::items::is_std_type;
use opaque_insight::print::member_name;
use opaque_solver::{DefId, Kind, Ty};
use opaque_typeck::mir::Destructors;

/// What it can matter when a value is dropped, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Destructor {
    /// It frees memory, or there is none.
    Trivial,
    /// It lowers a count of references, to a value whose own destructor is trivial.
    Shared,
    /// It unlocks a lock, or ends the borrow of a cell.
    Unlocks,
    Significant,
}

/// Any crate of the standard library.
const STD: &str = "std";

/// The types whose destructors do this and, unless they unlock, drop their type arguments.
const DESTRUCTORS: &[(&str, Destructor, &[&str])] = &[
    (
        STD,
        Destructor::Trivial,
        &[
            "Box",
            "Vec",
            "VecDeque",
            "LinkedList",
            "BinaryHeap",
            "HashMap",
            "HashSet",
            "BTreeMap",
            "BTreeSet",
            "IntoIter",
            "String",
            "CString",
            "OsString",
            "PathBuf",
            "Mutex",
            "RwLock",
            "OnceLock",
        ],
    ),
    (STD, Destructor::Shared, &["Rc", "Arc", "Weak"]),
    (STD, Destructor::Unlocks, &["MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "Ref", "RefMut"]),
    (
        "lock_api",
        Destructor::Unlocks,
        &[
            "MutexGuard",
            "MappedMutexGuard",
            "ReentrantMutexGuard",
            "RwLockReadGuard",
            "RwLockWriteGuard",
            "RwLockUpgradableReadGuard",
            "MappedRwLockReadGuard",
            "MappedRwLockWriteGuard",
        ],
    ),
];

/// Besides those that unlock, the types whose `Deref` only follows a pointer.
const POINTERS: &[&str] = &["Box", "Pin", "Rc", "Arc", "Vec", "String", "PathBuf", "OsString", "Cow"];

/// The functions of std, by type and name, whose result is their argument in another wrapping.
const WRAPPERS: &[(&str, &str)] = &[("", "identity"), ("Box", "new"), ("Box", "pin"), ("Pin", "new_unchecked")];

pub(crate) fn destructor(cx: &Analysis<'_>, destructors: &mut Destructors<'_>, ty: Ty) -> Destructor {
    let mut most = Destructor::Trivial;
    let is_significant = destructors.reaches_destructor(ty, |part| {
        let known = listed(cx, part)?;
        most = most.max(known);
        Some(if known == Destructor::Unlocks { Vec::new() } else { part.args().to_vec() })
    });
    if is_significant { Destructor::Significant } else { most }
}

pub(crate) fn is_plain_pointer(cx: &Analysis<'_>, ty: Ty) -> bool {
    is_std_type(cx, ty, POINTERS) || listed(cx, ty) == Some(Destructor::Unlocks)
}

/// Whether a clone of it is one more pointer to the same value.
pub(crate) fn is_shared_pointer(cx: &Analysis<'_>, ty: Ty) -> bool {
    listed(cx, ty) == Some(Destructor::Shared)
}

pub(crate) fn is_pin(cx: &Analysis<'_>, ty: Ty) -> bool {
    is_std_type(cx, ty, &["Pin"])
}

pub(crate) fn is_wrapper(cx: &Analysis<'_>, function: DefId) -> bool {
    let name = member_name(cx, function);
    crate_of(cx, function) == STD && WRAPPERS.contains(&name.split_once("::").unwrap_or(("", &name)))
}

/// `mem::drop`
pub(crate) fn is_drop(cx: &Analysis<'_>, function: DefId) -> bool {
    member_name(cx, function) == "drop" && crate_of(cx, function) == STD
}

fn listed(cx: &Analysis<'_>, ty: Ty) -> Option<Destructor> {
    let Kind::Adt(def) = ty.kind() else { return None };
    let name = cx.program.item(def).name;
    let mut rows = DESTRUCTORS.iter().filter(|(.., names)| names.contains(&name.as_str()));
    rows.find(|(krate, ..)| crate_of(cx, def) == *krate).map(|row| row.1)
}

fn crate_of(cx: &Analysis<'_>, def: DefId) -> String {
    let krate = cx.source.crate_info(cx.program.item(def).krate);
    if krate.is_std { STD.to_owned() } else { krate.name }
}

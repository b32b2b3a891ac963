//! What is inside futures.

use serde::{Deserialize, Serialize};

use crate::{Remark, Size, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Futures {
    /// The largest first.
    pub listed: Vec<Future>,
    /// The listed futures and those inside them, if their trees were asked for. Parts and [`Future::node`] index this.
    pub nodes: Vec<FutureNode>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Future {
    /// Its `async` keyword.
    pub span: Span,
    pub kind: FutureKind,
    /// The function that it is written in: `serve`, `Db::get`.
    pub owner: String,
    /// The same from its crate on.
    pub path: String,
    /// "the future of `serve`", "an async block in `main`".
    pub title: String,
    /// For an instance of a generic future, the places that name it.
    pub named_at: Vec<Span>,
    pub size: Size,
    /// For one whose size depends on a parameter, what it takes whatever that is.
    pub least_bytes: Option<u64>,
    /// `None` if they are not known.
    pub awaits: Option<Vec<Await>>,
    pub node: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FutureKind {
    AsyncFn,
    AsyncBlock,
    AsyncClosure,
}

/// A suspension point as rustc has it, with what macros wrote left as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Await {
    pub span: Option<Span>,
    /// Of `holds`, and of what the future captures.
    pub bytes: Option<u64>,
    pub holds: Vec<Held>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    /// `None` for a temporary.
    pub name: Option<String>,
    pub ty: String,
    pub bytes: Option<u64>,
    /// False for a value that was moved away, and keeps its room.
    pub is_live: bool,
}

/// A future in the user's words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FutureNode {
    pub title: String,
    pub span: Option<Span>,
    pub bytes: Option<u64>,
    /// Why its size, or what it holds, is not known.
    pub unknown: Option<String>,
    /// How many futures its longest chain of awaits has, itself included.
    pub depth: usize,
    pub is_local: bool,
    /// Its awaits. One that never awaits has one state, for what it captures.
    pub states: Vec<FutureState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FutureState {
    /// "awaits the future of `read`", at that await.
    pub what: Remark,
    pub bytes: Option<u64>,
    /// The largest first.
    pub parts: Vec<FuturePart>,
}

/// A value, or all those of one macro.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FuturePart {
    pub what: Remark,
    /// `None` where `what` tells it, or stands for several values.
    pub ty: Option<String>,
    pub bytes: Option<u64>,
    /// "not `Send`", "moved away, but keeps its room".
    pub remarks: Vec<String>,
    /// The futures in it, among [`Futures::nodes`].
    pub nodes: Vec<usize>,
}

/// What a hover on an `.await` tells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AtAwait {
    /// The future that stops there.
    pub future: String,
    pub future_bytes: Option<u64>,
    pub state: FutureState,
    /// What is dropped, in order, if the future is cancelled there.
    pub dropped: Vec<String>,
    /// If set, `state` and `dropped` say nothing.
    pub unknown: Option<Remark>,
}

/// A local, and the awaits that it lives across.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveRange {
    /// Its declaration and uses.
    pub mentions: Vec<Span>,
    pub awaits: Vec<Span>,
}

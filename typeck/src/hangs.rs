//! The hangs that compile: guards, senders and futures that are alive at an await, and what is awaited meanwhile.
//!
//! `flow` follows [values](value) through one graph of the MIR, and gives its [`summary`]: what it waits for, in terms
//! of its inputs, and what it keeps meanwhile. `takes` follows a wait through the summaries of what it calls, down to the
//! locks. Whatever is not understood holds nothing and takes nothing, so it leads to no warning.

mod calls;
mod conflicts;
mod flow;
mod holdings;
mod library;
mod paths;
mod polling;
mod summary;
mod takes;
mod unawaited;
mod value;

use std::sync::Arc;

use opaque_solver::{DefId, Site, Symbol, Ty};

use self::holdings::Types;
pub use self::library::{Blocks, Mode, TypeRole};
use crate::Engine;
use crate::memoized::memoized_method;

/// The locks and guards that a project names in its settings.
pub type OwnTypes = Arc<[(DefId, TypeRole)]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hang {
    BlockingGuard {
        holder: Holder,
        blocks: Blocks,
        await_site: Site,
    },
    /// `waits` leads from an await or call, through the calls below it, to where the lock is taken or the channel drained.
    SelfDeadlock {
        holder: Holder,
        waits: Vec<Site>,
        is_channel: bool,
        aliased_at: Option<Site>,
    },
    /// `queues` leads from where the idle future is made to where it takes the lock.
    Futurelock {
        name: Option<Symbol>,
        queues: Vec<Site>,
        stopped_at: Site,
        waits: Vec<Site>,
        aliased_at: Option<Site>,
    },
    /// `future` is the value at `site`, or is inside it. `given_to` is the call that drops what an async block gives.
    NeverAwaited {
        site: Site,
        future: Ty,
        given_to: Option<Site>,
    },
}

/// A variable or temporary that owns a guard or a sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub name: Option<Symbol>,
    pub site: Site,
    pub ty: Ty,
    /// The guard or sender itself.
    pub held: Ty,
    /// The call that gave it.
    pub made_at: Option<Site>,
}

impl Engine<'_> {
    pub fn hangs(&self, item: DefId, own_types: &OwnTypes) -> Vec<Hang> {
        if !self.has_mir(item) || self.summary(item).has_problems || !self.is_whole(item) {
            return Vec::new();
        }
        let own_types = own_types.clone();
        memoized_method!(self.hangs, [], |engine, item: DefId, own_types: OwnTypes| -> Vec<Hang> {
            let find = || [conflicts::in_item(engine, item, &own_types), unawaited::in_item(engine, item)].concat();
            engine.guarded(find).unwrap_or_default()
        })
    }

    /// The first guard that a value of the type may own.
    pub fn guard_in(&self, ty: Ty, within: DefId, own_types: &OwnTypes) -> Option<Blocks> {
        Types::new(self, within, own_types).guard_in(ty).map(|it| it.0)
    }
}

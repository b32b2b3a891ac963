//! A hang as a few linked steps: where the lock is taken, where the future stops, and who then waits.

use opaque_solver::{Kind, Site, Symbol};
use opaque_typeck::body::Expr;
use opaque_typeck::{Blocks, Hang, Holder};

use crate::analysis::Analysis;
use crate::futures::parts::type_name;
use crate::items::expr_at;
use crate::print::{member_name, phrase};
use crate::{Remark, Span, spans};

/// How many of the calls between a wait and its lock are shown.
const CALLS: usize = 4;

pub(super) struct Story {
    pub span: Span,
    pub message: String,
    pub label: Option<String>,
    pub notes: Vec<Remark>,
}

impl Story {
    fn new(span: Span, message: String, label: &str) -> Story {
        Story { span, message, label: Some(label.to_owned()), notes: Vec::new() }
    }

    /// A place has one step.
    fn step(mut self, text: impl Into<String>, place: Option<Span>) -> Story {
        let is_new = |span: &Span| *span != self.span && self.notes.iter().all(|note| note.span.as_ref() != Some(span));
        self.notes.extend(place.filter(is_new).map(|span| Remark::new(text, Some(span))));
        self
    }

    fn advice(mut self, text: &str) -> Story {
        self.notes.push(Remark::new(text, None));
        self
    }

    /// `chain` begins with a place that has its step already. `ending` completes a sentence about the last function.
    fn calls(self, cx: &Analysis<'_>, chain: &[Site], ending: &str) -> Story {
        let Some((&last, before)) = chain.split_last() else { return self };
        let between = before.iter().zip(&chain[1..]).skip(1).filter(|(from, to)| from.owner != to.owner).take(CALLS);
        let call = |story: Story, (from, to): (&Site, &Site)| {
            story.step(
                format!("`{}` waits for `{}`", member_name(cx, from.owner), member_name(cx, to.owner)),
                spans::of_await(cx, *from),
            )
        };
        between.fold(self, call).step(format!("`{}` {ending}", member_name(cx, last.owner)), spans::focus(cx, last))
    }
}

pub(super) fn of(cx: &Analysis<'_>, hang: &Hang) -> Option<Story> {
    match *hang {
        Hang::BlockingGuard { holder, blocks, await_site } => blocking_guard(cx, holder, blocks, await_site),
        Hang::SelfDeadlock { holder, ref waits, is_channel: false, aliased_at } => {
            second_lock(cx, holder, waits, aliased_at)
        }
        Hang::SelfDeadlock { holder, ref waits, is_channel: true, aliased_at } => {
            open_channel(cx, holder, waits, aliased_at)
        }
        Hang::Futurelock { name, ref queues, stopped_at, ref waits, aliased_at } => {
            futurelock(cx, name, queues, stopped_at, waits, aliased_at)
        }
        Hang::NeverAwaited { site, future, given_to } => {
            let what = if matches!(future.kind(), Kind::Coroutine(_)) {
                "this async block".to_owned()
            } else {
                type_name(cx, future)
            };
            let story = Story::new(
                spans::focus(cx, site)?,
                format!("{what} is dropped without being awaited, so it never runs"),
                "never awaited",
            );
            Some(match given_to {
                Some(call) => story
                    .step(
                        "this runs the code around it, and drops the future that comes of that",
                        spans::focus(cx, call),
                    )
                    .advice("add `.await` to it, or pass the future itself"),
                None => story
                    .advice("add `.await` to run it here, or spawn it; `drop(..)` says that it is not meant to run"),
            })
        }
    }
}

fn blocking_guard(cx: &Analysis<'_>, holder: Holder, blocks: Blocks, await_site: Site) -> Option<Story> {
    let (taken, consequence, advice) = match blocks {
        Blocks::Borrow => (
            "the cell is borrowed here",
            "so another task that borrows the cell meanwhile may panic",
            "end the borrow before the `.await`, with a block or by copying the value out",
        ),
        Blocks::Listed => {
            ("it is made here", "which `await-holding-invalid-types` forbids", "drop it before the `.await`")
        }
        Blocks::Thread | Blocks::Task => (
            "the lock is taken here",
            "so a task that needs the lock meanwhile blocks its thread, which this future may need to go on",
            "end the guard before the `.await`, with a block or by cloning what it guards; if the lock must be held meanwhile, use an async one",
        ),
    };
    let what = spans::awaiting_macro(cx, await_site).map_or("an `.await`".to_owned(), |it| format!("`{}`", it.name));
    let message = format!("{} is alive across {what}, {consequence}", held(cx, holder));
    let story = Story::new(spans::focus(cx, holder.site)?, message, "alive while the future is suspended");
    let story = story.step(taken, holder.made_at.and_then(|it| spans::focus(cx, it)));
    Some(story.step("the future stops here, and other tasks run", spans::of_await(cx, await_site)).advice(advice))
}

fn second_lock(cx: &Analysis<'_>, holder: Holder, waits: &[Site], aliased_at: Option<Site>) -> Option<Story> {
    let message =
        format!("`{}` waits for a lock that it holds itself, so it never goes on", member_name(cx, holder.site.owner));
    let story = at_wait(cx, waits[0], aliased_at, message, "this needs the same lock")?
        .step(format!("{} holds the lock", subject(holder)), spans::focus(cx, holder.site))
        .step("the lock is taken here", holder.made_at.and_then(|it| spans::focus(cx, it)));
    Some(
        story
            .calls(cx, waits, "takes the same lock here")
            .advice("drop the guard first, or pass what it guards to the code that needs it"),
    )
}

fn open_channel(cx: &Analysis<'_>, holder: Holder, waits: &[Site], aliased_at: Option<Site>) -> Option<Story> {
    let name = member_name(cx, holder.site.owner);
    let message = format!("`{name}` waits for a channel to close while it keeps a sender of it, so it never goes on");
    let story = at_wait(cx, waits[0], aliased_at, message, "this ends only when every sender is gone")?.step(
        format!("{} is a sender that stays alive, and is not used meanwhile", subject(holder)),
        spans::focus(cx, holder.site),
    );
    Some(
        story
            .calls(cx, waits, "takes its messages here")
            .advice("drop the sender first, once its clones have been handed out"),
    )
}

fn futurelock(
    cx: &Analysis<'_>,
    name: Option<Symbol>,
    queues: &[Site],
    stopped_at: Site,
    waits: &[Site],
    aliased_at: Option<Site>,
) -> Option<Story> {
    let (owner, idle) =
        (member_name(cx, waits[0].owner), name.map_or("a future of its own".to_owned(), |it| format!("`{it}`")));
    let message = format!(
        "`{owner}` waits for a lock that {idle} may hold or be next in line for, and does not poll that meanwhile"
    );
    let story = at_wait(cx, waits[0], aliased_at, message, "this needs the lock")?
        .step(format!("{idle} is made here"), spans::focus(cx, queues[0]))
        .step(format!("{idle} is polled here, and may be left unfinished"), spans::of_await(cx, stopped_at));
    let story = if queues.last() == waits.last() {
        story.calls(cx, waits, "takes the lock here, for both")
    } else {
        story.calls(cx, queues, &format!("takes the lock here, for {idle}")).calls(
            cx,
            waits,
            "then waits for the same lock here",
        )
    };
    Some(story.advice(
        "drop or finish the future first, poll both together, or spawn it as a task; for a buffered stream, collect the \
         items first, or do this work inside its futures",
    ))
}

/// It stands at the wait, unless it is a call in another function that makes two locks one.
fn at_wait(cx: &Analysis<'_>, wait: Site, aliased_at: Option<Site>, message: String, label: &str) -> Option<Story> {
    let place = match expr_at(cx, wait) {
        Some(Expr::Await(_)) => spans::of_await(cx, wait),
        _ => spans::focus(cx, wait),
    };
    Some(match aliased_at.filter(|it| it.owner != wait.owner) {
        Some(call) => Story::new(spans::focus(cx, call)?, message, "with these arguments").step(label, place),
        None => Story::new(place?, message, label),
    })
}

fn subject(holder: Holder) -> String {
    holder.name.map_or("this temporary".to_owned(), |name| format!("`{name}`"))
}

/// "the `MutexGuard<'_, u8>` `guard`", or "the `MutexGuard<'_, u8>` in `jobs`".
fn held(cx: &Analysis<'_>, holder: Holder) -> String {
    let ty = phrase(cx, holder.held);
    match holder.name {
        Some(name) if holder.ty == holder.held => format!("the `{ty}` `{name}`"),
        None if holder.ty == holder.held => format!("this temporary `{ty}`"),
        _ => format!("the `{ty}` in {}", subject(holder)),
    }
}

//! What came with which release of Rust. No other code compares version numbers, and what rustc accepts is
//! [probed](crate::probes).

use std::ops::RangeInclusive;

/// The minor versions whose Cargo, std and proc-macro server we know.
pub const SUPPORTED: RangeInclusive<u32> = 85..=100;

#[derive(Clone, Copy, Debug)]
pub enum Behaviour {
    /// The next solver's flag is `-Znext-solver`, and no longer `-Ztrait-solver`.
    NextSolverFlag,
    /// `use<..>`
    PreciseCaptures,
    /// `async ||`, and the `AsyncFn` traits.
    AsyncClosures,
    PreciseCapturesInTraits,
    StdInEdition2024,
    /// Cargo can build the build scripts and proc macros alone. Before, it checks the whole project on the way.
    CompileTimeDeps,
    /// The proc-macro server can read the spans of our rust-analyzer. Before, it must get them as mere numbers.
    MacroServerReadsSpans,
    /// A check lays out each future, within the crate's `recursion_limit`, and three wrappers around each value in it.
    ChecksDepthOfLayouts,
}

impl Behaviour {
    /// The first minor version that has it.
    pub(crate) fn since(self) -> u32 {
        match self {
            Self::NextSolverFlag => 76,
            Self::PreciseCaptures => 82,
            Self::AsyncClosures => 85,
            Self::PreciseCapturesInTraits | Self::StdInEdition2024 => 87,
            Self::CompileTimeDeps | Self::MacroServerReadsSpans => 89,
            Self::ChecksDepthOfLayouts => 95,
        }
    }
}

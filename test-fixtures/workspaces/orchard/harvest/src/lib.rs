use either::Either;
use label_derive::Label;

include!(concat!(env!("OUT_DIR"), "/season.rs"));

pub trait Label {
    type Text;
    fn label(&self) -> Self::Text;
}

#[derive(Clone, Label)]
pub struct Apple;

pub fn pick(is_early: bool) -> impl Clone {
    if is_early { Either::Left(Apple) } else { Either::Right(0u8) }
}

pub fn sticker() -> impl Sized {
    Apple.label()
}

pub fn season() -> impl Copy {
    SEASON
}

#[cfg(ripe)]
pub fn colour() -> impl Copy {
    'r'
}

pub fn weight() -> impl Copy {
    #[cfg(feature = "heavy")]
    return 900u64;
    #[cfg(not(feature = "heavy"))]
    return 90u8;
}

pub fn crated<T>(fruit: T) -> impl Sized {
    [fruit]
}

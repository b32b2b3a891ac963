//@ edition: 2024
// A caller through the trait is held only to what `use<..>` lists.
pub trait Dice {
    fn rolls(&self) -> impl Copy + use<Self>;
}

pub fn kept<D: Dice>(mut dice: D) {
    let rolls = dice.rolls();
    let _again = &mut dice;
    let _used = rolls;
}

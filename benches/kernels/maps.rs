#[threads(packs)]
#[instances(<2>, <4>)]
fn pass<const WORDS: u32>(
    #[len = WORDS * packs..] from: &[u32],
    out: &mut [[u32; 4]],
    #[len(out)] packs: usize,
);

#[operations(map)]
safe fn step(x: f64, a: f64, b: f64, p: f64) -> f64;

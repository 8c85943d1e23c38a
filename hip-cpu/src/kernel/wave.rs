use super::abi::{Block, MAX_WAVE_WIDTH, Pause};

/// The lanes of the running wave that wait in a shuffle or a vote.
pub struct Exchange {
    pub waiting: u64,
    pub pauses: [Pause; MAX_WAVE_WIDTH],
}

/// The numbers of the bits that are set, lowest first.
pub struct Lanes(pub u64);

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize % MAX_WAVE_WIDTH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

impl Exchange {
    pub fn new() -> Self {
        Self {
            waiting: 0,
            pauses: [Pause::IDLE; MAX_WAVE_WIDTH],
        }
    }

    /// Completes one operation, puts its outcome in `block`, and returns the lanes that took part.
    /// `parked` are the lanes at a barrier.
    ///
    /// Lanes with no mask meet when they are on the same line. If the wave has diverged, the
    /// earliest line goes first, so that the lanes in a branch or a loop catch up with the others.
    pub fn complete(&mut self, parked: u64, block: &mut Block) -> Option<u64> {
        let mut chosen: Option<(u32, u64)> = None;
        let mut left = self.waiting;
        while let Some(first) = Lanes(left).next() {
            let Pause {
                line, lanes: mask, ..
            } = self.pauses[first];
            let mut group = 0;
            for lane in Lanes(left) {
                let pause = &self.pauses[lane];
                let meets = pause.lanes == mask && (mask != 0 || pause.line == line);
                group |= u64::from(meets) << lane;
            }
            left &= !group;
            let is_whole = mask == 0 || group == mask & (self.waiting | parked);
            if is_whole && chosen.is_none_or(|(earliest, _)| line < earliest) {
                chosen = Some((line, group));
            }
        }
        let (_, group) = chosen?;
        let mut votes = 0;
        for lane in Lanes(group) {
            let value = self.pauses[lane].value;
            block.values[lane] = value;
            votes |= (value & 1) << lane;
        }
        (block.active, block.votes) = (group, votes);
        self.waiting &= !group;
        Some(group)
    }
}

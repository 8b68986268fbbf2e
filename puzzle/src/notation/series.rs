//! Whether a run of numbers counts steps, or names disks.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Series {
    pub count: usize,
    pub last: u32,
    rises: usize,
    /// How often it goes down by one.
    countdown: usize,
    /// The last number before the series first fails to go up by one, and the line where it does.
    pub breaks_after: Option<(u32, u32)>,
}

impl Series {
    pub fn push(&mut self, number: u32, line: u32) {
        if self.count > 0 {
            self.countdown += usize::from(number.checked_add(1) == Some(self.last));
            self.rises += usize::from(number > self.last);
            if Some(number) != self.last.checked_add(1) {
                self.breaks_after.get_or_insert((self.last, line));
            }
        }
        (self.count, self.last) = (self.count + 1, number);
    }

    /// Disk 1 moves again and again, so a series of disks falls about as often as it rises.
    pub fn counts_steps(&self, disks: u8) -> bool {
        let outgrows_disks = self
            .breaks_after
            .is_some_and(|(last, _)| last > disks.max(2).into() && self.rises >= disks.into());
        let counts_down =
            self.count > usize::from(disks.max(3)) && self.countdown + 1 == self.count;
        self.count >= 3 && (counts_down || 3 * self.rises > 2 * (self.count - 1) || outgrows_disks)
    }
}

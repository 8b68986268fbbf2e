//! A shuffle of more numbers than memory could hold, and the hash that it is made of.

use ethnum::U256;

use crate::scramble::split_mix_64;

/// A few rounds would leave a shuffle of a few numbers lopsided.
const ROUNDS: u64 = 12;

/// A hash that is the same in every release, and on every machine.
pub(super) fn fixed_hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash, word| split_mix_64(&mut (hash ^ word)))
}

/// The numbers below `count` in a seeded order: a Feistel network, run again until it lands in range.
pub(super) struct Shuffle {
    count: U256,
    half_bits: u32,
    key: u64,
}

impl Shuffle {
    pub fn new(count: U256, seed: [u64; 2]) -> Self {
        Self {
            count,
            half_bits: (256 - count.leading_zeros()).div_ceil(2).max(3),
            key: fixed_hash(seed),
        }
    }

    pub fn get(&self, place: u64) -> Option<U256> {
        let place = Some(U256::from(place)).filter(|place| *place < self.count)?;
        std::iter::successors(Some(self.permute(place)), |number| Some(self.permute(*number)))
            .find(|number| *number < self.count)
    }

    fn permute(&self, number: U256) -> U256 {
        let mask = u128::MAX >> (128 - self.half_bits);
        let (mut left, mut right) = ((number >> self.half_bits).as_u128(), number.as_u128() & mask);
        for round in 0..ROUNDS {
            let low = fixed_hash([self.key, round, right as u64, (right >> 64) as u64]);
            let noise = u128::from(fixed_hash([low])) << 64 | u128::from(low);
            (left, right) = (right, left ^ (noise & mask));
        }
        U256::from(left) << self.half_bits | U256::from(right)
    }
}

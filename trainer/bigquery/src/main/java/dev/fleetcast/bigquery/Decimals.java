package dev.fleetcast.bigquery;

import java.math.BigInteger;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Rounds NUMERIC and BIGNUMERIC values to the nearest double, with no object for each. */
final class Decimals {
  private static final long LARGEST_EXACT = 1L << 53;
  private static final int LARGEST_EXACT_POWER = 22;
  private static final long LIMB = 0xFFFF_FFFFL;

  /** 160 bits of fraction leave over 64 after a division by 5^38, the largest scale. */
  private static final int FRACTION_LIMBS = 5;

  /** 5^13 is the largest power of five below 2^31. */
  private static final int FIVES_AT_ONCE = 13;

  private final int words;
  private final int scale;
  private final double powerOfTen;
  private final long[] divisors;
  private final long[] limbs;

  Decimals(int bitWidth, int scale) {
    this.words = bitWidth / Long.SIZE;
    this.scale = scale;
    powerOfTen = BigInteger.TEN.pow(scale).doubleValue();
    divisors =
        IntStream.iterate(scale, left -> left > 0, left -> left - FIVES_AT_ONCE)
            .mapToLong(
                left -> BigInteger.valueOf(5).pow(Math.min(left, FIVES_AT_ONCE)).longValueExact())
            .toArray();
    limbs = new long[FRACTION_LIMBS + 2 * words];
  }

  /** Reads a row's two's complement words, the least significant first. */
  double toDouble(LongBuffer values, int row) {
    int first = row * words;
    long low = values.get(first);
    boolean fitsLong = true;
    for (int word = 1; word < words; word++) {
      fitsLong &= values.get(first + word) == low >> 63;
    }
    // One division of two exact doubles rounds correctly.
    if (fitsLong
        && (low == 0
            || (scale <= LARGEST_EXACT_POWER && low >= -LARGEST_EXACT && low <= LARGEST_EXACT))) {
      return low / powerOfTen;
    }
    boolean negative = values.get(first + words - 1) < 0;
    long carry = negative ? 1 : 0;
    Arrays.fill(limbs, 0, FRACTION_LIMBS, 0);
    for (int half = 0; half < 2 * words; half++) {
      long bits = values.get(first + half / 2) >>> (half % 2 * Integer.SIZE);
      carry += (negative ? ~bits : bits) & LIMB;
      limbs[FRACTION_LIMBS + half] = carry & LIMB;
      carry >>>= Integer.SIZE;
    }
    return negative ? -quotient() : quotient();
  }

  /** Divides the limbs by 5^scale at length, and by 2^scale in the exponent. */
  private double quotient() {
    boolean inexact = false;
    for (long divisor : divisors) {
      long remainder = 0;
      for (int limb = topLimb(); limb >= 0; limb--) {
        long dividend = (remainder << Integer.SIZE) | limbs[limb];
        limbs[limb] = dividend / divisor;
        remainder = dividend - limbs[limb] * divisor;
      }
      inexact |= remainder != 0;
    }
    int top = topLimb();
    int spare = Integer.numberOfLeadingZeros((int) limbs[top]);
    long third = limbs[top - 2] << spare;
    long leading =
        (((limbs[top] << Integer.SIZE) | limbs[top - 1]) << spare) | (third >>> Integer.SIZE);
    inexact |= (third & LIMB) != 0 || (leading & 1) != 0;
    for (int limb = 0; limb < top - 2; limb++) {
      inexact |= limbs[limb] != 0;
    }
    // The last of 63 bits stands for all that was cut, so the cast can tell a tie from a near one.
    double rounded = (double) ((leading >>> 1) | (inexact ? 1 : 0));
    return Math.scalb(rounded, (top - 1 - FRACTION_LIMBS) * Integer.SIZE - spare + 1 - scale);
  }

  private int topLimb() {
    int top = limbs.length - 1;
    while (limbs[top] == 0) {
      top--;
    }
    return top;
  }
}

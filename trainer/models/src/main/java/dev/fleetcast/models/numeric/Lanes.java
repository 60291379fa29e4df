package dev.fleetcast.models.numeric;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The shape of every vectorised search. The number of candidates is fixed and the hardware only
 * decides how many slices they take, so vector width cannot change a result.
 */
public final class Lanes {
  /** Candidates scored in one round. */
  public static final int COUNT = 16;

  /** One slice of the candidates. */
  public static final VectorSpecies<Float> SPECIES =
      FloatVector.SPECIES_PREFERRED.length() <= COUNT
          ? FloatVector.SPECIES_PREFERRED
          : FloatVector.SPECIES_512;

  /** Steps in one kernel call, after which sums move to doubles before floats drop their terms. */
  public static final int BLOCK = 256;

  /** Added to a decaying term, so that neither it nor its square turns subnormal and slow. */
  public static final float FLOOR = 1e-15f;

  private Lanes() {}

  /** {@code (value - centre) / unit} for each value, as floats. */
  public static float[] toFloats(double[] values, double centre, double unit) {
    float[] floats = new float[values.length];
    double inverse = 1 / unit;
    for (int t = 0; t < floats.length; t++) {
      floats[t] = (float) ((values[t] - centre) * inverse);
    }
    return floats;
  }
}

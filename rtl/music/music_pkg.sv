// Types that music's modules share.
package music_pkg;
  import beamscout_pkg::*;

  localparam int GRID_BITS = $clog2(GRID);

  // A sum of squared projections. The steering vector's own power is 3/4, so it stays under 1.
  typedef logic [2*PROJECTION_FRAC-1:0] null_t;

  // A local minimum of the null spectrum, and how far its two neighbours lie above it.
  typedef struct packed {
    logic                        found;
    logic signed [GRID_BITS-1:0] index;
    null_t                       depth;
    null_t                       fall;
    null_t                       rise;
  } minimum_t;

  typedef struct packed {
    logic [7:0]       span;
    order_threshold_t order_threshold;
    eigen_floor_t     eigen_floor;
    walk_t            walk;
  } search_settings_t;
endpackage

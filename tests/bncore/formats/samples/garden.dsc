diagnostic network "Garden"
properties {
  type weight = real, "unused";
}
service { name: "Gardener"; cost: fix = 40; }
node Shade {
  name: "Shade at café time";
  type: discrete[2] = { "deep", "light" };
  position: (100, 200);
}
node Soil {
  cost: fix = 9.00, observe = 2.50;
  type : discrete [ 3 ] = { "dry", "damp", "wet" };
}
node Moss {
  label: hypothesis;
  type : discrete [ 2 ] = { "yes", "no" };
}
node Slugs {
  label: fixunobs;
  type = discrete [ 2 ] { "many", "few" };
}
probability ( Shade ) {
  0.2, 0.8;
}
probability ( Soil ) {
  0.5, 0.3, 0.2;
}
probability ( Moss | Shade, Soil ) {
  (0, 0) : 0.1, 0.9;
  (1, 0) : 0.4, 0.6;
  (0, 1) : 0.2, 0.8;
  (1, 1) : 0.5, 0.5;
  (0, 2) : 0.3, 0.7;
  (1, 2): 0.6, 0.4;
}
probability ( Slugs | Soil ) {
  default: 0, 1; // unless it is wet
  (2) = 1, 0;
}
partitions {
  node Slugs { level 0 parent Soil, level 1 state 2 }
}

<audio version="1">
  <!-- Edit this while the crypt runs, and hear the change. A tile is 80 units, and rooms meet in the middle of a wall. -->
  <room name="slaughterhouse" box="40 -60 40  600 140 440" absorption="0.4"/>
  <room name="porch" box="40 -60 440  600 140 1160"/>
  <room name="vault" box="600 -60 40  1560 340 520" reverb="cave"/>
  <room name="hall" box="600 -60 520  1560 220 1160" absorption="0.1"/>

  <portal name="arch" box="240 -60 400  400 100 480"/>
  <portal name="door" box="560 -60 880  640 100 1040"/>
  <portal name="stair" box="960 -60 480  1120 100 560"/>

  <group name="drips" looping="yes" gain="0.5" distance_model="linear" near="80" far="2000">
    <file>sound/crypt/drips.wav</file>
  </group>
</audio>

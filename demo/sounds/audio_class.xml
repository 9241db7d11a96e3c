<audio version="1">
  <bus name="narration"> <duck bus="music" gain="-10dB" attack="0.15" release="0.8"/> </bus>
  <!-- The houses round the square. A `send` says how much of a sound reaches them. -->
  <bus name="square"> <reverb preset="street" decay="1.8"/> </bus>

  <!-- The parents are built in, as are soundscapes, music and narration. Distances are in metres. -->
  <class name="footstep" parent="human" near="3" order="shuffle" gain="0.6..0.75" pitch="0.92..1.08" send="square:0.2"/>
  <class name="work" parent="resource" near="10" order="shuffle" send="square:0.6"/>
  <class name="animal" parent="fauna" near="4" pitch="-1st..1st" send="square:0.3"/>
</audio>

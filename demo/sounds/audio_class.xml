<audio version="1">
  <!-- The parents are built in, as are soundscapes, music and narration. Distances are in metres. -->
  <class name="footstep" parent="human" near="3" order="shuffle" gain="0.6..0.75" pitch="0.92..1.08"/>
  <class name="work" parent="resource" near="10" order="shuffle"/>
  <class name="animal" parent="fauna" near="4" pitch="-1st..1st"/>
</audio>
